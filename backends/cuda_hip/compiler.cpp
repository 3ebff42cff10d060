#include "backends/cuda_hip/compiler.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <memory>

namespace orime::detail::cuda_hip {

void rtc_table::check(status result) const {
    if (result != success) throw device_error(fmt::format("the compiler of kernels failed: {}", error_text(result)));
}

std::string compiler::signature() const { return fmt::format("{} {}\n", version, fmt::join(options, " ")); }

std::string compiler::compile(const std::string& source) const {
    source_handle handle = nullptr;
    calls.check(calls.create(&handle, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
    const std::unique_ptr<source_handle, decltype(calls.destroy)> owner(&handle, calls.destroy);
    const auto fetch = [&](auto get_size, auto get_contents) {
        std::size_t size = 0;
        calls.check(get_size(handle, &size));
        std::string contents(size, '\0');
        if (size > 0) calls.check(get_contents(handle, contents.data()));
        return contents;
    };

    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) words.push_back(option.c_str());
    if (calls.compile(handle, static_cast<int>(words.size()), words.data()) != success)
        throw device_error(fmt::format("{} could not compile a kernel:\n{}", version,
                                       fetch(calls.get_log_size, calls.get_log).c_str()));
    return fetch(calls.get_code_size, calls.get_code);
}

} // namespace orime::detail::cuda_hip

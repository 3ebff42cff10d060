#include "backends/common/shared_library.hpp"

#include <orime/error.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <climits>

namespace orime::detail {

shared_library::shared_library(const std::vector<std::string>& names, const std::string& remedy) {
    for (const std::string& name : names) {
        handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD);
        name_ = name;
        if (handle_ != nullptr) return;
    }
    std::string failure;
    for (const std::string& name : names) {
        handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
        name_ = name;
        if (handle_ != nullptr) return;
        // A library that is there, but lacks one of its own, says more than one that is absent.
        const std::string_view reason = dlerror();
        if (failure.empty() || !reason.starts_with(name + ": cannot open")) failure = reason;
    }
    throw device_error(fmt::format("{}; {}", failure, remedy));
}

imported_function shared_library::function(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) throw device_error(fmt::format("{} is too old: it lacks {}", name_, symbol));
    return {address};
}

std::string shared_library::folder() const {
    std::array<char, PATH_MAX> path{};
    dlinfo(handle_, RTLD_DI_ORIGIN, path.data());
    return path.data();
}

} // namespace orime::detail

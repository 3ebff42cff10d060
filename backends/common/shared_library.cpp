#include "backends/common/shared_library.hpp"

#include <orime/error.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

namespace orime::detail {

shared_library::shared_library(const std::vector<std::string>& names, const std::string& remedy) {
    std::string first_failure;
    for (const std::string& name : names) {
        handle_ = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
        name_ = name;
        if (handle_ != nullptr) return;
        if (first_failure.empty()) first_failure = dlerror();
    }
    throw device_error(fmt::format("{}; {}", first_failure, remedy));
}

void* shared_library::find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) throw device_error(fmt::format("{} is too old: it lacks {}", name_, symbol));
    return address;
}

} // namespace orime::detail

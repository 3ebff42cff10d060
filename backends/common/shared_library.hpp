// Loads a vendor's library at run time, so that a program starts without it. It is never unloaded.
#pragma once

#include <string>
#include <vector>

namespace orime::detail {

class shared_library {
public:
    /// Loads the first of `names` that exists. Throws device_error, ending in `remedy`, if none does.
    shared_library(const std::vector<std::string>& names, const std::string& remedy);

    /// Throws device_error if the library lacks the symbol.
    [[nodiscard]] void* find(const char* symbol) const;

private:
    void* handle_ = nullptr;
    std::string name_;
};

} // namespace orime::detail

#define ORIME_QUOTE(text) #text
/// Declares a member that points to `function` in the member `library`. Vendors' headers rename functions by macro, as
/// in cuMemAlloc_v2, so the name is expanded before it is quoted: the symbol then matches the declared type.
#define ORIME_IMPORT(function)                                                                                         \
    decltype(&::function) function = reinterpret_cast<decltype(&::function)>(library.find(ORIME_QUOTE(function)))

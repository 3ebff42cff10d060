// Loads a vendor's library at run time, so that a program starts without it. It is never unloaded.
#pragma once

#include <string>
#include <vector>

namespace orime::detail {

/// Converts to a pointer to any function.
struct imported_function {
    void* address = nullptr;

    template <class Result, class... Parameters>
    using pointer = Result (*)(Parameters...);
    template <class Result, class... Parameters>
    operator pointer<Result, Parameters...>() const {
        return reinterpret_cast<pointer<Result, Parameters...>>(address);
    }
};

class shared_library {
public:
    /// Takes the first of `names` that the program has loaded, so that the two share its state, or else the first that
    /// exists. Throws device_error, ending in `remedy`, if none does.
    shared_library(const std::vector<std::string>& names, const std::string& remedy);

    /// Throws device_error if the library lacks the symbol.
    [[nodiscard]] imported_function function(const char* symbol) const;
    [[nodiscard]] std::string folder() const;

private:
    void* handle_ = nullptr;
    std::string name_;
};

} // namespace orime::detail

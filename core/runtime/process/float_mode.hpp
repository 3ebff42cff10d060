// Checks a host thread's floating-point mode, on which native kernels and the constants of traced ones depend.
#pragma once

#include <cfenv>

namespace orime::detail {

/// Throws device_error unless this thread rounds to nearest and keeps denormals.
void require_default_float_mode();

/// Sets the default mode for a scope. A worker thread needs this: it cannot throw, and the user does not set its mode.
class default_float_mode {
public:
    default_float_mode() noexcept;
    ~default_float_mode();
    default_float_mode(const default_float_mode&) = delete;
    default_float_mode& operator=(const default_float_mode&) = delete;

private:
    bool changed_;
    std::fenv_t before_;
};

} // namespace orime::detail

// The mode is found by trying it: C++ has no query for denormals, and fegetround does not see SSE's own setting.
#include "core/runtime/process/float_mode.hpp"

#include <orime/error.hpp>

#include <limits>

namespace orime::detail {
namespace {

using limits = std::numeric_limits<float>;

bool rounds_to_nearest() {
    const volatile float small = limits::epsilon() / 8;
    return 1 + small == 1 - small;
}

bool keeps_denormals() {
    const volatile float least = limits::denorm_min();
    return least + least > 0;
}

} // namespace

void require_default_float_mode() {
    if (!rounds_to_nearest())
        throw device_error("this thread does not round to nearest, so a kernel would not give the bits that it gives "
                           "elsewhere; call std::fesetround(FE_TONEAREST) first");
    if (!keeps_denormals())
        throw device_error("this thread flushes denormals to zero, so a kernel would not give the bits that it gives "
                           "elsewhere; call std::fesetenv(FE_DFL_ENV) first, or link nothing that was built with "
                           "-ffast-math");
}

default_float_mode::default_float_mode() noexcept : changed_(!rounds_to_nearest() || !keeps_denormals()) {
    if (!changed_) return;
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
}

default_float_mode::~default_float_mode() {
    if (changed_) std::fesetenv(&before_);
}

} // namespace orime::detail

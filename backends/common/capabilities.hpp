// Describes the optional parts of a device's arithmetic, and checks that it has those that a kernel's bits depend on.
#pragma once

#include "backends/common/dialect.hpp"

#include <string>
#include <string_view>

namespace orime::detail {

struct float_capabilities {
    bool denormals = true;
    bool infinities_and_nan = true;
    bool rounding_to_nearest = true;
    exact_operations exact = {};

    /// Names what is absent and cannot be emulated, or returns an empty string.
    [[nodiscard]] std::string_view missing() const;
};

struct optional_types {
    bool long_integers = true;
    bool long_atomics = true;
    bool doubles = true;
};

/// Returns whether the code does more with numbers of this type than move them.
bool computes_in(const ir::function& code, number_type type);

/// These throw device_error, which names the kernel, what it needs, and the device.
[[noreturn]] void refuse_kernel(const ir::kernel& kernel, std::string_view need, std::string_view device,
                                std::string_view remark);
void require_types(const ir::kernel& kernel, const optional_types& offered, std::string_view device);

} // namespace orime::detail

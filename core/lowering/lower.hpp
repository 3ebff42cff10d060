// Turns traced kernels into the kernel that one launch runs on a device that compiles its code.
#pragma once

#include "core/lowering/kernel_key.hpp"

namespace orime::detail {

/// The kernel is named after the label or, without one, after the source line.
ir::kernel lower(const kernel_key& key, std::string_view label, source_line source = source_line(nullptr, 0));

} // namespace orime::detail

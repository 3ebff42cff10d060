// Chooses among the compilations of a native function.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/step.hpp>

namespace orime::detail {

/// The widest one that exists, that this CPU runs, and that ORIME_CPU_ISA allows.
native_function widest_form(const native_forms& forms);

/// For each kind of addressing.
using native_choice = std::array<native_function, 4>;

/// The widest ones that also keep the kernel's bits. `aliased`: a written array overlaps another.
native_choice choose_native_forms(const kernel_code& code, const ir::function& body, const ir::function& combine,
                                  bool aliased);

} // namespace orime::detail

// Chooses among the compilations of a native function.
#pragma once

#include <orime/detail/step.hpp>

namespace orime::detail {

/// The widest one that exists, that this CPU runs, and that ORIME_CPU_ISA allows.
native_function widest_form(const native_forms& forms);

} // namespace orime::detail

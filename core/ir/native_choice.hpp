// Chooses among the compilations of a native function.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/step.hpp>

namespace orime::detail {

enum class instruction_set { baseline, avx2, avx512 };

/// The widest that this CPU runs.
instruction_set supported_instruction_set();

/// The widest one that exists, that this CPU runs, and that ORIME_CPU_ISA allows.
native_function widest_form(const native_forms& forms);

struct native_choice {
    using by_addressing = std::array<native_function, 4>;
    by_addressing apart = {};
    by_addressing aliased = {}; ///< Where a written array overlaps another.
};

/// The widest ones that also keep the kernel's bits. Throws kernel_error if the compiler's flags let none do so.
native_choice choose_native_forms(const kernel_code& code, const ir::function& body, const ir::function& combine);

} // namespace orime::detail

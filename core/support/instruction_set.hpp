// Detects the vector instructions of the processor that the program runs on.
#pragma once

#include <orime/detail/native_function.hpp>

namespace orime::detail {

enum class instruction_set { baseline, avx2, avx512 };

/// Returns the widest instruction set that this CPU supports.
instruction_set supported_instruction_set();

/// Returns the best variant that was compiled, that this CPU supports, and that ORIME_CPU_ISA allows.
native_function choose_variant(const native_variants& variants, bool vectorises = true);

} // namespace orime::detail

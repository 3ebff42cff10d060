// Refuses the compiler flags that would change a kernel's bits, where a macro announces them. The core's
// arithmetic_probe.hpp detects the others at a kernel's first launch.
#pragma once

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__)
#error "Orime cannot give the same bits on every device under -ffast-math, -Ofast or their parts: remove the flag"
#elif defined(__GCC_IEC_559) && __GCC_IEC_559 == 0
#error "Orime needs IEEE 754, which -funsafe-math-optimizations and -fsingle-precision-constant break: remove the flag"
#elif __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16 // The method 16 widens only _Float16.
#error "Orime needs each result rounded to its type, which -mfpmath=387 and -ffp-eval-method prevent: remove the flag"
#endif

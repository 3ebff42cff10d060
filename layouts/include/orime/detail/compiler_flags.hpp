// Refuses the compiler flags that would change a kernel's bits.
#pragma once

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__)
#error "Orime cannot give the same bits on every device under -ffast-math, -Ofast or their parts: remove the flag"
#endif

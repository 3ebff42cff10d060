// Compiles a few operations into every file that includes Orime, to detect flags that change floating-point results.
//
// No macro announces FMA contraction, or most parts of clang's -ffast-math. Each file has a probe, and not each kernel,
// because the linker may take an inline function that a kernel calls from any file of the program.
#pragma once

#include <orime/detail/compiler_flags.hpp>

namespace orime::detail {

/// The library sets these operands at run time, so that the compiler cannot fold them, and then checks the results.
struct probe_numbers {
    double product_sum;
    double constant_product_sum;
    double quotient;
    double cancellation;
    double zero;
    double comparisons;
    double not_a_number;
    double infinity;
    double denormal;
    float float_denormal;
    float root;
    long double extended;
};

using probe_function = void (*)(probe_numbers& numbers) noexcept;

/// Holds one file's probe for each instruction set that its code may use, and null for the others.
struct arithmetic_probe {
    const char* file = nullptr;
    probe_function baseline = nullptr;
    probe_function avx2 = nullptr;
    probe_function avx512 = nullptr;
};

// These are weak, because a program that launches nothing may use the headers without the library.
[[gnu::weak, gnu::visibility("default")]] void add_arithmetic_probe(const arithmetic_probe& probe) noexcept;
[[gnu::weak, gnu::visibility("default")]] void remove_arithmetic_probe(const arithmetic_probe& probe) noexcept;

// NOLINTBEGIN(misc-definitions-in-headers,misc-redundant-expression): each file needs a copy of its own.
namespace {

[[gnu::always_inline]] inline void probe_arithmetic(probe_numbers& x) noexcept {
    x.product_sum = x.product_sum * x.product_sum - 1;
    double known = 1 + 0x1p-30; // clang fuses constants even for a CPU without FMA.
    x.constant_product_sum = known * known - 1;
    x.quotient = x.quotient / 3;
    x.cancellation = (x.cancellation + 0x1p60) - 0x1p60;
    x.zero = x.zero + 0.0;
    // At -O0, clang uses its fast-math flags only in a block that its quick code generator rejects, as for long double.
    x.extended = x.extended + x.extended;
    const double ordinary = x.quotient;
    const double unordered = x.comparisons;
    x.comparisons =
        (ordinary == unordered ? 1.0 : 2.0) + (ordinary < unordered ? 4.0 : 8.0) + (ordinary != unordered ? 16.0 : 0.0);
    x.not_a_number = __builtin_isnan(x.not_a_number * 2) ? 1 : 0;
    x.infinity = __builtin_fabs(x.infinity * 2) == __builtin_inf() ? 1 : 0;
    double least = __DBL_DENORM_MIN__;
    float least_float = __FLT_DENORM_MIN__;
    x.denormal = least + least;
    x.float_denormal = least_float + least_float;
    x.root = 1 / __builtin_sqrtf(x.root);
}

#if defined(__AVX512F__)
constexpr arithmetic_probe probe_of_this_file{.file = __BASE_FILE__, .avx512 = probe_arithmetic};
#elif defined(__AVX2__) && (defined(__FMA__) || !defined(__OPTIMIZE__))
constexpr arithmetic_probe probe_of_this_file{.file = __BASE_FILE__, .avx2 = probe_arithmetic};
#elif defined(__AVX2__)
[[gnu::target("fma")]] void probe_arithmetic_with_fma(probe_numbers& x) noexcept { probe_arithmetic(x); }
constexpr arithmetic_probe probe_of_this_file{.file = __BASE_FILE__, .avx2 = probe_arithmetic_with_fma};
#elif defined(__OPTIMIZE__) && defined(__x86_64__)
[[gnu::target("avx2,fma")]] void probe_arithmetic_with_fma(probe_numbers& x) noexcept { probe_arithmetic(x); }
constexpr arithmetic_probe probe_of_this_file{__BASE_FILE__, probe_arithmetic, probe_arithmetic_with_fma};
#else
constexpr arithmetic_probe probe_of_this_file{__BASE_FILE__, probe_arithmetic};
#endif

// Priority 101 runs these before and after all static objects, whose constructors and destructors may launch kernels.
[[gnu::constructor(101)]] void add_probe_of_this_file() {
    if (&add_arithmetic_probe != nullptr) add_arithmetic_probe(probe_of_this_file);
}
[[gnu::destructor(101)]] void remove_probe_of_this_file() {
    if (&remove_arithmetic_probe != nullptr) remove_arithmetic_probe(probe_of_this_file);
}

} // namespace
// NOLINTEND(misc-definitions-in-headers,misc-redundant-expression)

} // namespace orime::detail

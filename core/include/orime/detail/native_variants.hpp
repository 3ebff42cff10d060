// Compiles a native function for each instruction set, so that no user needs a flag for speed, and once without
// vectorisation, to avoid compiler bugs.
#pragma once

#include <orime/detail/native_function.hpp>
#include <orime/detail/row_walk.hpp>

#include <array>

// Before 12.4, g++ 12 contracts a vector of a*b - c and a*b + c into an FMA, even under -ffp-contract=off. CMake's
// probe defines the same macro for any other version that does.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ == 12 && __GNUC_MINOR__ < 4
#define ORIME_COMPILER_FUSES 1
#endif

// On Arm, g++ compiles a complex multiplication to fcmla, which also fuses despite that flag.
#if !defined(__clang__) && (defined(__ARM_FEATURE_COMPLEX) || defined(__ARM_FEATURE_SVE))
#define ORIME_COMPILER_FUSES 1
#endif

// g++'s vectoriser has other bugs in every version, so the kernels at risk need a variant that it has not touched.
#if !defined(__clang__)
#define ORIME_UNFUSED                                                                                                  \
    [[gnu::flatten, gnu::optimize("no-tree-loop-vectorize", "no-tree-slp-vectorize", "fp-contract=off")]]
#else
#define ORIME_UNFUSED
#endif

namespace orime::detail {

#if defined(__clang__)
constexpr bool compiled_by_clang = true;
#else
constexpr bool compiled_by_clang = false;
#endif
#if defined(ORIME_COMPILER_FUSES) && !defined(__clang__)
constexpr bool compiler_fuses = true;
#else
constexpr bool compiler_fuses = false;
#endif
#if defined(__OPTIMIZE__)
constexpr bool compiler_optimises = true;
#else
constexpr bool compiler_optimises = false;
#endif

// Only these functions get a wider instruction set, and each has its own symbol. Whatever they fail to inline is
// compiled for the file's own, so the linker can never pick an AVX copy of a shared template.
template <class Chunk>
struct compiled {
    ORIME_UNFUSED static void scalar(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<false>(args, begin, end);
    }

    /// Returns one variant, for a kernel whose speed on a CPU does not matter.
    static constexpr native_variants once() { return {scalar, {}, {}, {}, compiler_fuses, compiled_by_clang}; }

#if defined(__OPTIMIZE__) && defined(__x86_64__) && !(defined(__AVX2__) && defined(__FMA__))
    ORIME_UNFUSED [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] static void
    scalar_with_fma(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<false>(args, begin, end);
    }
    [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] static void avx2(const kernel_arg* args, std::int64_t begin,
                                                                        std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }
    [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw")]] static void
    avx512(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }

    /// Fallback is the Chunk that serves a processor without AVX2. Several may share one, to shorten the build.
    template <class Fallback = Chunk>
    static constexpr native_variants in_order() {
        return {scalar_with_fma, {}, {}, compiled<Fallback>::scalar, compiler_fuses, compiled_by_clang};
    }
    /// Without an fma, the scalar variant gains little from a later instruction set.
    template <bool HasFma = true, class Fallback = Chunk>
    static constexpr native_variants vectorised() {
        if constexpr (HasFma)
            return {scalar_with_fma, avx2, avx512, compiled<Fallback>::scalar, compiler_fuses, compiled_by_clang};
        else
            return {scalar, avx2, avx512, scalar, compiler_fuses, compiled_by_clang};
    }
#else
    ORIME_FLATTEN static void vector(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }

    template <class Fallback = Chunk>
    static constexpr native_variants in_order() {
        return once();
    }
    template <bool HasFma = true, class Fallback = Chunk>
    static constexpr native_variants vectorised() {
        return {scalar, vector, {}, {}, compiler_fuses, compiled_by_clang, compiler_optimises};
    }
#endif
};

/// Chunk<kind> is the same type as Chunk<addressing::declared> if that kind changes no argument, so nothing is compiled
/// twice. Vectors gain little when strides are unknown, so the strided and indirect kinds have none.
/// Nor does a Kernel that has the member is_unvectorised, which shortens the build.
template <template <addressing> class Chunk, class Kernel = void>
constexpr std::array<native_variants, 4> compile_each_addressing() {
    using declared = compiled<Chunk<addressing::declared>>;
    using split = compiled<Chunk<addressing::split>>;
    using strided = Chunk<addressing::strided>;
    using indirect = compiled<Chunk<addressing::indirect>>;
    if constexpr (requires { Kernel::is_unvectorised; })
        return {declared::once(), split::once(), compiled<strided>::once(), indirect::once()};
    else
        return {declared::template vectorised<true, strided>(), split::template vectorised<true, strided>(),
                compiled<strided>::in_order(), indirect::in_order()};
}

} // namespace orime::detail

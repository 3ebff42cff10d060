// Compiles a native function once for each instruction set, and once without vectorisation to avoid compiler bugs.
#pragma once

#include <orime/detail/loop_request.hpp>
#include <orime/detail/row_walk.hpp>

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

// Only these functions get a wider instruction set, and each has its own symbol. Whatever they fail to inline is
// compiled for the baseline, so the linker can never pick an AVX copy of a shared template.
template <class Chunk>
struct compiled {
    ORIME_FLATTEN static void baseline(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }

#if defined(ORIME_CPU_DISPATCH) && defined(__OPTIMIZE__) && defined(__x86_64__) && !defined(__AVX512F__)
    [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] static void avx2(const kernel_arg* args, std::int64_t begin,
                                                                        std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }
    [[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2,avx512f,avx512vl,avx512dq,avx512bw")]] static void
    avx512(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<true>(args, begin, end);
    }
#else
    static constexpr native_function avx2 = nullptr;
    static constexpr native_function avx512 = nullptr;
#endif

    ORIME_UNFUSED static void ordered(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept {
        Chunk::template run<false>(args, begin, end);
    }

#if !defined(ORIME_COMPILER_FUSES)
    static constexpr native_function uncontracted = nullptr;
#elif defined(__x86_64__) && !defined(__FMA__) && !defined(__FMA4__) && !defined(__AVX512F__)
    static constexpr native_function uncontracted = baseline; // The baseline has no FMA instruction.
#else
    static constexpr native_function uncontracted = ordered;
#endif

    static constexpr native_variants variants{baseline, avx2, avx512, uncontracted, ordered, compiled_by_clang};
};

/// Chunk<kind> is the same type as Chunk<addressing::declared> if that kind changes no argument, so nothing is compiled
/// twice. Vectors gain little when strides are unknown, so the strided and indirect kinds get one variant each.
/// So does a Kernel that has the member is_unvectorised, which shortens the build.
template <template <addressing> class Chunk, class Kernel = void>
constexpr std::array<native_variants, 4> compile_each_addressing() {
    std::array<native_variants, 4> all{};
    if constexpr (requires { Kernel::is_unvectorised; }) {
        all[0].baseline = all[0].ordered = compiled<Chunk<addressing::declared>>::ordered;
        all[1].baseline = all[1].ordered = compiled<Chunk<addressing::split>>::ordered;
    } else {
        all = {compiled<Chunk<addressing::declared>>::variants, compiled<Chunk<addressing::split>>::variants};
    }
    if constexpr (!std::same_as<Chunk<addressing::declared>, Chunk<addressing::strided>>) {
        all[2].baseline = all[2].ordered = compiled<Chunk<addressing::strided>>::ordered;
        all[3].baseline = all[3].ordered = compiled<Chunk<addressing::indirect>>::ordered;
    }
    return all;
}

} // namespace orime::detail

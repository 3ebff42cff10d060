// The function pointers through which the runtime calls a kernel that the user's compiler built for the CPU.
#pragma once

#include <orime/detail/arithmetic_probe.hpp>
#include <orime/detail/module.hpp>

#include <cstdint>

namespace orime::detail {

struct kernel_arg;

/// Runs items [begin, end) of a loop, or leaves [begin, end) of a reduction.
using native_function = void (*)(const kernel_arg* args, std::int64_t begin, std::int64_t end) noexcept;

/// Combines two results of a reduction into the left one. Each part of a result takes one word.
using join_function = void (*)(std::uint64_t* left, const std::uint64_t* right) noexcept;

/// The compiled variants of one native function. All but the first may be null.
struct native_variants {
    native_function baseline = nullptr;
    native_function avx2 = nullptr;
    native_function avx512 = nullptr;
    native_function uncontracted = nullptr; ///< It never contracts to an FMA, and is set only if the compiler might.
    native_function ordered = nullptr;      ///< It is compiled without `omp simd`. Every loop has it.
    bool by_clang = false;
};

} // namespace orime::detail

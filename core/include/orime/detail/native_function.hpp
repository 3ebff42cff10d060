// The code that the user's compiler made of a kernel, as the compiled runtime calls it.
#pragma once

#include <orime/detail/arithmetic_probe.hpp>
#include <orime/detail/module.hpp>

#include <cstdint>

namespace orime::detail {

struct slot;

/// Runs items [begin, end) of a loop, or leaves [begin, end) of a reduction.
using native_function = void (*)(const slot* slots, std::int64_t begin, std::int64_t end) noexcept;

/// Combines two results of a reduction into the left one. Each part of a result has a word.
using join_function = void (*)(std::uint64_t* left, const std::uint64_t* right) noexcept;

/// The compilations of one native function. All but the first may be null.
struct native_forms {
    native_function baseline = nullptr;
    native_function avx2 = nullptr;
    native_function avx512 = nullptr;
    native_function cautious = nullptr; ///< Set where the compiler may fuse a product into an alternating sum.
    native_function ordered = nullptr;  ///< Without `omp simd`. Every loop has it.
    bool by_clang = false;
};

} // namespace orime::detail

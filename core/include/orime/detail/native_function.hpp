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
    native_function scalar = nullptr; ///< It runs its items one at a time.
    native_function vector = nullptr;
    native_function avx512 = nullptr;
    /// If it is set, the others need AVX2 and FMA, and this one serves a processor without those.
    native_function portable = nullptr;
    bool may_fuse = false; ///< The compiler may contract to an FMA when it vectorises.
    bool by_clang = false;
    bool is_optimised = true;
};

} // namespace orime::detail

// Tabulates what CUDA C, HIP and OpenCL C spell differently, and spells types and literals.
#pragma once

#include "core/ir/function.hpp"

#include <string_view>

namespace orime::detail {

/// Says which of a device's own operations are correctly rounded.
struct exact_operations {
    bool fma = true;
    bool divide = true;
    bool sqrt = true;
};

struct dialect {
    std::string_view preamble;
    std::string_view enable_doubles;
    std::string_view enable_long_atomics;
    std::string_view kernel_head;     ///< {0} is the number of lanes in a group.
    std::string_view min_blocks_head; ///< It is used if there is a minimum of blocks per SM, which is {1}.
    std::string_view global;
    std::string_view shared;
    std::string_view shared_pointer;
    std::string_view constant;
    std::string_view no_alias;
    /// If it is set, an array is passed as a buffer and a byte offset, and not as one address.
    bool separate_offsets;
    std::string_view lane;
    std::string_view group;
    std::string_view group_count;
    std::string_view barrier;
    std::string_view fence;
    std::string_view acquiring_load;               ///< It loads 64 bits from the place {1} into the variable {0}.
    std::array<std::string_view, 2> atomic_prefix; ///< These are for 32 and for 64 bits.
    std::array<std::string_view, 8> atomic_names;  ///< It is indexed by atomic_kind.
    std::string_view atomic_long;                  ///< Atomics take this 64-bit integer type.
    bool adds_floats;                              ///< The language has an atomic add for floating point.
    std::string_view float_suffix;                 ///< This is the f of sqrtf.
    std::string_view popcount;
    std::string_view float_to_bits;
    std::string_view bits_to_float;
    std::string_view double_to_bits;
    std::string_view bits_to_double;
    exact_operations exact_floats = {};
    exact_operations exact_doubles = {};

    /// Returns whether the statement is printed as a call of a function that the preamble defines, such as
    /// orime_sqrt_float.
    [[nodiscard]] bool emulates(const ir::statement& next) const;
};

inline constexpr std::string_view ptx_fence = R"(asm volatile("fence.acq_rel.gpu;" ::: "memory"))";
inline constexpr std::string_view ptx_acquiring_load =
    R"(asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"({0}) : "l"(&{1}) : "memory"))";
inline constexpr std::string_view amd_fence = R"(__builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent"))";

std::string_view type_name(number_type type);
/// OpenCL allows no bool in memory or among a kernel's parameters.
std::string_view stored_type_name(number_type type);
std::string literal(number_type type, std::uint64_t bits, const dialect& language);
/// Returns the function that reinterprets bits between an integer and a floating-point number, to give `result`.
std::string_view bit_cast_name(number_type result, const dialect& language);

} // namespace orime::detail

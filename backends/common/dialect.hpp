// The table of what CUDA C and OpenCL C spell differently, and the spelling of types and numbers.
#pragma once

#include "core/ir/function.hpp"

#include <string_view>

namespace orime::detail {

struct dialect {
    std::string_view preamble;
    std::string_view enable_doubles;
    std::string_view enable_long_atomics;
    std::string_view kernel_head; ///< {0} is the number of lanes in a group.
    std::string_view roomy_head;  ///< Takes its place if there is a number of resident groups, which is {1}.
    std::string_view global;
    std::string_view shared;
    std::string_view shared_pointer;
    std::string_view constant;
    std::string_view unique;
    /// An array is two parameters, a buffer and a byte offset, and not one address.
    bool separate_offsets;
    std::string_view lane;
    std::string_view group;
    std::string_view group_count;
    std::string_view barrier;
    std::string_view fence;
    std::string_view acquiring_load;               ///< Of 64 bits, from the place {1} into the variable {0}.
    std::array<std::string_view, 2> atomic_prefix; ///< For 32 and for 64 bits.
    std::array<std::string_view, 8> atomic_names;  ///< For each atomic_kind.
    std::string_view atomic_long;                  ///< The 64-bit integer that atomics take.
    bool adds_floats;                              ///< Atomically.
    std::string_view float_suffix;                 ///< As in sqrtf.
    std::string_view float_to_bits;
    std::string_view bits_to_float;
    std::string_view double_to_bits;
    std::string_view bits_to_double;
};

inline constexpr std::string_view ptx_fence = R"(asm volatile("fence.acq_rel.gpu;" ::: "memory"))";

std::string_view type_name(number_type type);
/// OpenCL allows no bool in memory or among a kernel's parameters.
std::string_view stored_type_name(number_type type);
std::string literal(number_type type, std::uint64_t bits, const dialect& language);
/// The function that gives a number of this type from the bits of one of the other kind.
std::string_view bit_cast_function(number_type result, const dialect& language);

} // namespace orime::detail

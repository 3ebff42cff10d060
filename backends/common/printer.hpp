// Prints a kernel as C. A dialect is the table of what CUDA C and OpenCL C spell differently.
// In the output, pN is parameter N, and vN is the value of statement N.
#pragma once

#include "core/ir/function.hpp"

#include <string_view>

namespace orime::detail {

struct dialect {
    std::string_view preamble;
    std::string_view enable_doubles;
    std::string_view kernel_head; ///< {0} is the number of lanes in a group, and {1} is few_groups or nothing.
    std::string_view few_groups;
    std::string_view global;
    std::string_view shared;
    std::string_view unique;
    /// An array is two parameters, a buffer and a byte offset, and not one address.
    bool separate_offsets;
    std::string_view lane;
    std::string_view group;
    std::string_view group_count;
    std::string_view barrier;
    std::string_view fence;
    std::string_view fetch_add;
    std::string_view float_suffix; ///< As in sqrtf.
    std::string_view float_to_bits;
    std::string_view bits_to_float;
    std::string_view double_to_bits;
    std::string_view bits_to_double;
};

std::string print_kernel(const ir::kernel& kernel, const dialect& language);

bool uses_type(const ir::function& code, number_type type);

} // namespace orime::detail

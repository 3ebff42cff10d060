// Spells OpenCL C, for any device and for those whose compilers offer more.
#pragma once

#include "backends/common/dialect.hpp"

namespace orime::detail::opencl {

inline constexpr std::string_view enable_doubles = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
inline constexpr std::string_view kernel_head = "__kernel __attribute__((reqd_work_group_size({0}, 1, 1))) void";

inline constexpr dialect opencl_c{.preamble = "#pragma OPENCL FP_CONTRACT OFF\n",
                                  .enable_doubles = enable_doubles,
                                  .enable_long_atomics =
                                      "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                                      "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n",
                                  .kernel_head = kernel_head,
                                  .min_blocks_head = kernel_head,
                                  .global = "__global ",
                                  .shared = "__local ",
                                  .shared_pointer = "__local ",
                                  .constant = "__constant ",
                                  .no_alias = "restrict ",
                                  .separate_offsets = true,
                                  .lane = "get_local_id(0)",
                                  .group = "get_group_id(0)",
                                  .group_count = "get_num_groups(0)",
                                  .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)",
                                  .fence = "mem_fence(CLK_GLOBAL_MEM_FENCE)",
                                  .acquiring_load = "{0} = {1}; mem_fence(CLK_GLOBAL_MEM_FENCE)",
                                  .atomic_prefix = {"atomic_", "atom_"},
                                  .atomic_names = {"add", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"},
                                  .atomic_long = "long",
                                  .adds_floats = false,
                                  .float_suffix = "",
                                  .popcount = "popcount",
                                  .float_to_bits = "as_int",
                                  .bits_to_float = "as_float",
                                  .double_to_bits = "as_long",
                                  .bits_to_double = "as_double"};

/// NVIDIA's compiler takes PTX, whose fences order memory for a whole device, as none in OpenCL C 1.2 does.
inline constexpr dialect nvidia_opencl_c = [] {
    dialect language = opencl_c;
    language.fence = ptx_fence;
    language.acquiring_load = ptx_acquiring_load;
    return language;
}();

/// So do the fences of ROCm's compiler.
inline constexpr dialect amd_opencl_c = [] {
    dialect language = opencl_c;
    language.fence = amd_fence;
    language.acquiring_load = R"({0} = {1}; __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent"))";
    return language;
}();

} // namespace orime::detail::opencl

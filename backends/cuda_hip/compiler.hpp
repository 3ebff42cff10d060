// Compiles the IR to a module with NVRTC or hiprtc, which have the same calls too. Neither needs a GPU.
#pragma once

#include "backends/common/dialect.hpp"
#include "backends/cuda_hip/calls.hpp"

namespace orime::detail::cuda_hip {

using source_handle = struct opaque_source*;

#define ORIME_RTC_CALLS(CALL)                                                                                          \
    CALL(create, nvrtcCreateProgram, hiprtcCreateProgram, source_handle*, const char*, const char*, int,               \
         const char* const*, const char* const*)                                                                       \
    CALL(destroy, nvrtcDestroyProgram, hiprtcDestroyProgram, source_handle*)                                           \
    CALL(compile, nvrtcCompileProgram, hiprtcCompileProgram, source_handle, int, const char* const*)                   \
    CALL(get_log_size, nvrtcGetProgramLogSize, hiprtcGetProgramLogSize, source_handle, std::size_t*)                   \
    CALL(get_log, nvrtcGetProgramLog, hiprtcGetProgramLog, source_handle, char*)                                       \
    CALL(get_code_size, nvrtcGetCUBINSize, hiprtcGetCodeSize, source_handle, std::size_t*)                             \
    CALL(get_code, nvrtcGetCUBIN, hiprtcGetCode, source_handle, char*)

struct rtc_table {
    vendor maker;
    shared_library library;

    ORIME_RTC_CALLS(ORIME_IMPORT_EITHER)
    const char* (*error_text)(status) = library.function(maker == vendor::nvidia ? "nvrtcGetErrorString"
                                                                                 : "hiprtcGetErrorString");

    /// Throws device_error.
    void check(status result) const;
};

struct compiler {
    rtc_table calls;
    std::string version; ///< Its name and version, as in "NVRTC 13.0".
    std::vector<std::string> options;
    dialect language;

    /// Returns all that the output depends on, apart from the source.
    [[nodiscard]] std::string signature() const;
    [[nodiscard]] std::string compile(const std::string& source) const;
};

/// This is the language that CUDA and HIP share. Each adds its own fence and acquiring load.
inline constexpr dialect common_language{.preamble = "",
                                         .enable_doubles = "",
                                         .enable_long_atomics = "",
                                         .kernel_head = "extern \"C\" __global__ void __launch_bounds__({0})",
                                         .min_blocks_head = "extern \"C\" __global__ void __launch_bounds__({0})",
                                         .global = "",
                                         .shared = "__shared__ ",
                                         .shared_pointer = "",
                                         .constant = "__constant__ const ",
                                         .no_alias = "__restrict__ ",
                                         .separate_offsets = false,
                                         .lane = "threadIdx.x",
                                         .group = "blockIdx.x",
                                         .group_count = "gridDim.x",
                                         .barrier = "__syncthreads()",
                                         .fence = "__threadfence()",
                                         .acquiring_load = "{0} = {1}; __threadfence()",
                                         .atomic_prefix = {"atomic", "atomic"},
                                         .atomic_names = {"Add", "Min", "Max", "And", "Or", "Xor", "Exch", "CAS"},
                                         .atomic_long = "long long",
                                         .adds_floats = true,
                                         .float_suffix = "f",
                                         .popcount = "__popc",
                                         .float_to_bits = "__float_as_int",
                                         .bits_to_float = "__int_as_float",
                                         .double_to_bits = "__double_as_longlong",
                                         .bits_to_double = "__longlong_as_double"};

} // namespace orime::detail::cuda_hip

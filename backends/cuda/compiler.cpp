#include "backends/cuda/compiler.hpp"

#include "backends/common/printer.hpp"
#include "backends/common/shared_library.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
#include <nvrtc.h>

namespace orime::detail::cuda {

struct nvrtc_api {
    shared_library library;

    ORIME_IMPORT(nvrtcVersion);
    ORIME_IMPORT(nvrtcGetErrorString);
    ORIME_IMPORT(nvrtcGetNumSupportedArchs);
    ORIME_IMPORT(nvrtcGetSupportedArchs);
    ORIME_IMPORT(nvrtcCreateProgram);
    ORIME_IMPORT(nvrtcDestroyProgram);
    ORIME_IMPORT(nvrtcCompileProgram);
    ORIME_IMPORT(nvrtcGetProgramLogSize);
    ORIME_IMPORT(nvrtcGetProgramLog);
    ORIME_IMPORT(nvrtcGetCUBINSize);
    ORIME_IMPORT(nvrtcGetCUBIN);
    ORIME_IMPORT(nvrtcGetPTXSize);
    ORIME_IMPORT(nvrtcGetPTX);

    void check(nvrtcResult result) const {
        if (result != NVRTC_SUCCESS) throw device_error(fmt::format("NVRTC failed: {}", nvrtcGetErrorString(result)));
    }
};

namespace {

constexpr dialect cuda_c{.preamble = "",
                         .enable_doubles = "",
                         .enable_long_atomics = "",
                         .kernel_head = "extern \"C\" __global__ void __launch_bounds__({0})",
                         .min_blocks_head = "extern \"C\" __global__ void __launch_bounds__({0}, {1})",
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
                         .fence = ptx_fence,
                         .acquiring_load =
                             R"(asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"({0}) : "l"(&{1}) : "memory"))",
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

/// A driver loads no cubin from a later major version.
std::vector<std::string> library_names(int driver_version) {
    constexpr int oldest_major = 12;
    if (driver_version / 1000 < oldest_major)
        throw device_error(fmt::format("NVIDIA's driver supports CUDA {}, and Orime needs {} or later",
                                       driver_version / 1000, oldest_major));
    std::vector<std::string> names;
    for (int major = driver_version / 1000; major >= oldest_major; --major)
        for (const char* folder : {"", ORIME_NVRTC_FOLDER "/", "/usr/local/cuda/lib64/"})
            names.push_back(fmt::format("{}libnvrtc.so.{}", folder, major));
    return names;
}

} // namespace

std::string print_source(const ir::kernel& kernel) { return print_kernel(kernel, cuda_c); }

compiler::compiler(int compute_capability, int driver_version)
    : nvrtc_(new nvrtc_api{{library_names(driver_version), "install NVRTC, which is part of the CUDA toolkit"}}) {
    int major = 0;
    int minor = 0;
    int count = 0;
    nvrtc_->check(nvrtc_->nvrtcVersion(&major, &minor));
    nvrtc_->check(nvrtc_->nvrtcGetNumSupportedArchs(&count));
    std::vector<int> targets(static_cast<std::size_t>(count));
    nvrtc_->check(nvrtc_->nvrtcGetSupportedArchs(targets.data()));

    int target = 0;
    for (const int candidate : targets)
        if (candidate <= compute_capability) target = std::max(target, candidate);
    if (target == 0)
        throw device_error(fmt::format("NVRTC {}.{} no longer compiles for sm_{}; install an older one", major, minor,
                                       compute_capability));
    makes_cubin_ = target == compute_capability;
    options_ = {fmt::format("--gpu-architecture={}_{}", makes_cubin_ ? "sm" : "compute", target),
                "--std=c++17",
                "--fmad=false",
                "--ftz=false",
                "--prec-div=true",
                "--prec-sqrt=true"};
    signature_ = fmt::format("NVRTC {}.{} {}\n", major, minor, fmt::join(options_, " "));
}

std::string compiler::compile(const std::string& source) const {
    nvrtcProgram handle = nullptr;
    nvrtc_->check(nvrtc_->nvrtcCreateProgram(&handle, source.c_str(), "kernel.cu", 0, nullptr, nullptr));
    const std::unique_ptr<nvrtcProgram, decltype(nvrtc_->nvrtcDestroyProgram)> owner(&handle,
                                                                                     nvrtc_->nvrtcDestroyProgram);
    const auto fetch = [&](auto get_size, auto get_contents) {
        std::size_t size = 0;
        nvrtc_->check(get_size(handle, &size));
        std::string contents(size, '\0');
        nvrtc_->check(get_contents(handle, contents.data()));
        return contents;
    };

    std::vector<const char*> options;
    options.reserve(options_.size());
    for (const std::string& option : options_) options.push_back(option.c_str());
    if (nvrtc_->nvrtcCompileProgram(handle, static_cast<int>(options.size()), options.data()) != NVRTC_SUCCESS)
        throw device_error(fmt::format("NVRTC could not compile a kernel:\n{}",
                                       fetch(nvrtc_->nvrtcGetProgramLogSize, nvrtc_->nvrtcGetProgramLog).c_str()));
    return makes_cubin_ ? fetch(nvrtc_->nvrtcGetCUBINSize, nvrtc_->nvrtcGetCUBIN)
                        : fetch(nvrtc_->nvrtcGetPTXSize, nvrtc_->nvrtcGetPTX);
}

} // namespace orime::detail::cuda

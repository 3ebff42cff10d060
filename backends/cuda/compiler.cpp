#include "backends/cuda/compiler.hpp"

#include <orime/error.hpp>

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>

namespace orime::detail::cuda {
namespace {

constexpr int oldest_major = 12;

cuda_hip::compiler load_nvrtc(int wanted_major, int compute_capability) {
    std::vector<std::string> names;
    for (const char* folder : {"", ORIME_NVRTC_FOLDER "/", "/usr/local/cuda/lib64/"})
        names.push_back(fmt::format("{}libnvrtc.so.{}", folder, wanted_major));
    cuda_hip::rtc_table calls{cuda_hip::vendor::nvidia, {names, "install NVRTC, which is part of the CUDA toolkit"}};
    const shared_library& library = calls.library;
    cuda_hip::status (*const get_version)(int*, int*) = library.function("nvrtcVersion");
    cuda_hip::status (*const count_targets)(int*) = library.function("nvrtcGetNumSupportedArchs");
    cuda_hip::status (*const list_targets)(int*) = library.function("nvrtcGetSupportedArchs");

    int major = 0;
    int minor = 0;
    int count = 0;
    calls.check(get_version(&major, &minor));
    calls.check(count_targets(&count));
    std::vector<int> targets(static_cast<std::size_t>(count));
    calls.check(list_targets(targets.data()));
    std::erase_if(targets, [&](int target) { return target > compute_capability; });
    if (targets.empty())
        throw device_error(fmt::format("NVRTC {}.{} no longer compiles for sm_{}; install an older one", major, minor,
                                       compute_capability));

    // NVRTC looks for this library only on the loader's path, unless it is loaded already.
    dlopen(fmt::format("{}/libnvrtc-builtins.so.{}.{}", library.folder(), major, minor).c_str(), RTLD_NOW);

    const int target = std::ranges::max(targets);
    const bool makes_ptx = target != compute_capability; // The driver compiles it for a GPU that is newer than NVRTC.
    if (makes_ptx) {
        calls.get_code_size = library.function("nvrtcGetPTXSize");
        calls.get_code = library.function("nvrtcGetPTX");
    }
    std::vector<std::string> options{fmt::format("--gpu-architecture={}_{}", makes_ptx ? "compute" : "sm", target),
                                     "--std=c++17",
                                     "--fmad=false",
                                     "--ftz=false",
                                     "--prec-div=true",
                                     "--prec-sqrt=true"};
    // It leaves out textures and the runtime's declarations, which would take a fifth of a short kernel's time.
    if (std::pair(major, minor) >= std::pair(12, 4)) options.emplace_back("--minimal");
    // Orime has its own cache, and NVRTC's slows builds that run side by side.
    if (std::pair(major, minor) >= std::pair(12, 9)) options.emplace_back("--no-cache");
    return {std::move(calls), fmt::format("NVRTC {}.{}", major, minor), std::move(options),
            language_for(compute_capability)};
}

} // namespace

dialect language_for(int compute_capability) {
    dialect language = cuda_hip::common_language;
    language.min_blocks_head = "extern \"C\" __global__ void __launch_bounds__({0}, {1})";
    language.adds_floats = compute_capability >= 60;
    if (compute_capability >= 70) {
        language.fence = ptx_fence;
        language.acquiring_load = ptx_acquiring_load;
    }
    return language;
}

cuda_hip::compiler make_compiler(int compute_capability, int driver_version) {
    if (driver_version / 1000 < oldest_major)
        throw device_error(fmt::format("NVIDIA's driver supports CUDA {}, and Orime needs {} or later",
                                       driver_version / 1000, oldest_major));
    // A driver loads no cubin from a later major version, and a later NVRTC may have dropped an old GPU.
    std::vector<std::string> reasons;
    for (int major = driver_version / 1000; major >= oldest_major; --major) {
        try {
            return load_nvrtc(major, compute_capability);
        } catch (const device_error& reason) {
            reasons.emplace_back(reason.what());
        }
    }
    throw device_error(fmt::format("{}", fmt::join(reasons, ". ")));
}

} // namespace orime::detail::cuda

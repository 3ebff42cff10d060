#include "backends/hip/compiler.hpp"

#include "core/environment.hpp"

#include <fmt/format.h>

namespace orime::detail::hip {
namespace {

constexpr int major_unit = 10'000'000;
constexpr int minor_unit = 100'000;

} // namespace

shared_library load_runtime() {
    std::vector<std::string> folders{"", "/opt/rocm/lib/"};
    if (const std::string_view chosen = environment("ROCM_PATH"); !chosen.empty())
        folders.insert(folders.begin(), fmt::format("{}/lib/", chosen));
    std::vector<std::string> names;
    for (const std::string& folder : folders)
        for (const int major : {7, 6}) names.push_back(fmt::format("{}libamdhip64.so.{}", folder, major));
    return {names, "for an AMD GPU, install ROCm 6 or 7, and set ROCM_PATH if it is not in /opt/rocm"};
}

std::string version_text(int runtime_version) {
    return fmt::format("{}.{}.{}", runtime_version / major_unit, runtime_version % major_unit / minor_unit,
                       runtime_version % minor_unit);
}

cuda_hip::compiler make_compiler(const shared_library& runtime, int runtime_version, std::string_view target) {
    const std::string name = fmt::format("libhiprtc.so.{}", runtime_version / major_unit);
    // hiprtcVersion gives the same answer in every release, so the runtime's version stands for it.
    return {{cuda_hip::vendor::amd, {{runtime.folder() + "/" + name, name}, "install hiprtc, which is part of ROCm"}},
            "hiprtc " + version_text(runtime_version),
            {fmt::format("--offload-arch={}", target), "-std=c++17", "-w", "-ffp-contract=off",
             "-fno-gpu-flush-denormals-to-zero", "-fhip-fp32-correctly-rounded-divide-sqrt"},
            language};
}

} // namespace orime::detail::hip

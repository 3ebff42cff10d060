// Finds ROCm's libraries, and sets hiprtc up to give the same bits as every other device.
#pragma once

#include "backends/cuda_hip/compiler.hpp"

namespace orime::detail::hip {

/// Loads HIP's runtime, of ROCm 7 or 6. Throws device_error if it is absent.
shared_library load_runtime();

/// HIP's second launch bound counts wavefronts on a SIMD, and not blocks, so no minimum is asked for.
inline constexpr dialect language = [] {
    dialect own = cuda_hip::common_language;
    own.fence = amd_fence;
    own.acquiring_load = "{0} = __hip_atomic_load(&{1}, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT)";
    return own;
}();

/// Returns HIP's number for its version as text: 60342134 is 6.3.42134.
std::string version_text(int runtime_version);

/// Loads the hiprtc that belongs to the runtime. A target is a GPU's gcnArchName, such as "gfx90a:sramecc+:xnack-".
/// Throws device_error if hiprtc is absent.
cuda_hip::compiler make_compiler(const shared_library& runtime, int runtime_version, std::string_view target);

} // namespace orime::detail::hip

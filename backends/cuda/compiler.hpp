// Compiles the IR with NVRTC to a module that the driver can load. It needs no GPU.
#pragma once

#include "core/ir/function.hpp"

#include <memory>

namespace orime::detail::cuda {

std::string print_source(const ir::kernel& kernel);

struct nvrtc_api;

class compiler {
public:
    /// The versions are as CUDA numbers them: 90 for sm_90, 13000 for CUDA 13.0.
    /// Throws device_error if NVRTC is absent or cannot serve that GPU.
    compiler(int compute_capability, int driver_version);

    /// Returns all that the output depends on, apart from the source.
    [[nodiscard]] const std::string& signature() const { return signature_; }
    /// Returns a cubin or, for a GPU that is newer than NVRTC, PTX.
    [[nodiscard]] std::string compile(const std::string& source) const;

private:
    std::shared_ptr<const nvrtc_api> nvrtc_;
    std::vector<std::string> options_;
    bool makes_cubin_ = true;
    std::string signature_;
};

} // namespace orime::detail::cuda

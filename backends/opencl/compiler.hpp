// Compiles the IR to a program for one device, through the disk cache.
#pragma once

#include "backends/common/capabilities.hpp"
#include "backends/common/kernel_cache.hpp"
#include "backends/opencl/api.hpp"
#include "core/ir/function.hpp"

#include <mutex>
#include <set>

namespace orime::detail::opencl {

class compiler {
public:
    struct result {
        cl_program program;
        bool from_cache;
    };

    explicit compiler(cl_device_id device);

    /// Throws device_error if the device cannot give the kernel's exact results.
    [[nodiscard]] result build(cl_context context, const ir::kernel& kernel);
    [[nodiscard]] bool has_device_fence() const;
    /// PoCL compiles a kernel that has a barrier without optimisation.
    [[nodiscard]] bool has_slow_barriers() const;
    /// See device_traits::limitation.
    [[nodiscard]] std::string limitation() const;

private:
    /// Tests the device's fma in this type, and withdraws that capability if it is not really fused.
    void verify_fma(cl_context context, number_type type);
    [[nodiscard]] std::string options_for(const ir::kernel& kernel) const;
    [[nodiscard]] cl_program load(cl_context context, const std::string& binary, const std::string& options) const;
    [[nodiscard]] cl_program compile(cl_context context, const std::string& source, const std::string& options) const;

    cl_device_id device_;
    std::string name_;
    std::mutex capabilities_mutex_; ///< A build may withdraw a capability.
    capabilities offered_;
    std::set<number_type> fma_verified_;
    std::string options_;
    std::string signature_;
    bool declares_builtins_ = false;
    kernel_cache cache_ = kernel_cache::from_environment();
};

} // namespace orime::detail::opencl

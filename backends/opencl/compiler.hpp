// Compiles the IR to a program for one device, through the disk cache.
#pragma once

#include "backends/common/capabilities.hpp"
#include "backends/common/kernel_cache.hpp"
#include "backends/opencl/api.hpp"
#include "core/ir/function.hpp"

#include <functional>
#include <map>
#include <mutex>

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
    /// See backend::limitation. The context is asked for only if the cache has no verdict on the arithmetic.
    [[nodiscard]] std::string limitation(const std::function<cl_context()>& context);

private:
    float_capabilities arithmetic(const std::function<cl_context()>& context, number_type type);
    std::string source_of(cl_context context, const ir::kernel& kernel);
    [[nodiscard]] std::string options_for(const ir::kernel& kernel) const;
    [[nodiscard]] cl_program load(cl_context context, const std::string& binary, const std::string& options) const;
    [[nodiscard]] cl_program compile(cl_context context, const std::string& source, const std::string& options) const;

    cl_device_id device_;
    runtime runtime_;
    std::string name_;
    optional_types types_;
    std::mutex probe_mutex_;
    std::map<number_type, float_capabilities> probed_;
    std::string options_;
    std::string signature_;
    bool declares_builtins_ = false;
    kernel_cache cache_ = kernel_cache::from_environment();
};

} // namespace orime::detail::opencl

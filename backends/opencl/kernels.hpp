// Kernel objects, which hold their arguments from one launch to the next.
#pragma once

#include "backends/opencl/api.hpp"
#include "core/runtime/backend.hpp"

namespace orime::detail::opencl {

/// A built kernel, from which any number of objects can be made. It is never released.
struct kernel_source {
    cl_program program = nullptr;
    std::string name;
    std::vector<std::size_t> number_bytes; ///< For each slot; 0 for an array.
};

class kernel_object {
public:
    /// `source` must outlive it.
    explicit kernel_object(const kernel_source& source);

    /// Passes the numbers that have changed, and all buffers: a new buffer may have the handle of a released one.
    void set_arguments(std::span<const slot> slots);
    void enqueue(cl_command_queue queue, const launch& work) const;

private:
    const kernel_source* source_;
    std::unique_ptr<_cl_kernel, decltype(loader_api::clReleaseKernel)> handle_;
    std::vector<std::uint64_t> numbers_; ///< The values or offsets of the slots that have been passed.
};

} // namespace orime::detail::opencl

// Holds the context of one device, and its in-order command queues.
#pragma once

#include "backends/common/lazy.hpp"
#include "backends/common/transfers.hpp"
#include "backends/opencl/api.hpp"
#include "core/runtime/device/backend.hpp"

namespace orime::detail::opencl {

class opencl_queue;

/// The context and each queue are made on first use: they take time and memory that listing devices should not.
class queues {
public:
    queues(cl_device_id device, const device_traits& traits);

    cl_context context();
    std::unique_ptr<command_queue> make_queue();
    /// Returns the queue for mapping pinned memory, which never waits for kernels.
    cl_command_queue mapping_queue();

    /// The driver keeps a released buffer until the commands that use it have run, so large ones end the batches.
    void release(cl_mem buffer, std::size_t bytes) noexcept;
    void drain() noexcept;
    /// Drains the queues of every device of this process.
    static void drain_all() noexcept;

private:
    friend class opencl_queue;
    cl_command_queue make_handle();
    std::vector<opencl_queue*> all();

    cl_device_id device_;
    const device_traits& traits_;
    lazy<cl_context> context_;
    lazy<cl_command_queue> mapping_queue_;
    transfers transfers_;
    std::mutex queues_mutex_;
    std::vector<opencl_queue*> queues_;
    std::atomic<std::uint64_t> releases_ = 0;
    std::atomic<std::size_t> released_bytes_ = 0; ///< They are counted from the last release that ended the batches.
};

} // namespace orime::detail::opencl

// Holds the streams of one GPU.
#pragma once

#include "backends/common/lazy.hpp"
#include "backends/common/transfers.hpp"
#include "backends/cuda_hip/gpu.hpp"
#include "core/runtime/device/backend.hpp"

namespace orime::detail::cuda_hip {

struct loaded_kernel : program {
    std::string image; ///< HIP keeps a pointer to the module's code, and no copy.
    function_handle function = nullptr;
};

/// Each stream is made on first use.
/// A stream needs no limit on its backlog: the driver has a queue of fixed size, and a call blocks while that is full.
class queues {
public:
    explicit queues(gpu& device);

    std::unique_ptr<command_queue> make_queue();
    /// Waits for all streams, because memory is about to be freed.
    void drain() noexcept;

private:
    friend class stream_queue;
    stream_handle make_stream();

    gpu& gpu_;
    transfers transfers_;
    std::mutex streams_mutex_;
    std::vector<stream_handle> streams_;
};

} // namespace orime::detail::cuda_hip

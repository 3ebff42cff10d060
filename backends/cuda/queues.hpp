// Holds the primary context of one GPU, and its streams.
#pragma once

#include "backends/common/lazy.hpp"
#include "backends/common/transfers.hpp"
#include "backends/cuda/api.hpp"
#include "core/runtime/device/backend.hpp"

namespace orime::detail::cuda {

struct cuda_program : program {
    CUfunction function = nullptr;
};

/// The context and each stream are made on first use: they take time and memory that listing devices should not.
/// A stream needs no limit on its backlog: the driver has a queue of fixed size, and a call blocks while that is full.
class queues {
public:
    explicit queues(CUdevice device);

    CUcontext context();
    std::unique_ptr<command_queue> make_queue();
    /// Waits for all streams, because memory is about to be freed.
    void drain() noexcept;

private:
    friend class cuda_queue;
    CUstream make_stream();

    CUdevice device_;
    lazy<CUcontext> context_;
    transfers transfers_;
    std::mutex streams_mutex_;
    std::vector<CUstream> streams_;
    /// Graphs are captured on a stream of their own, since other threads may be using the queue's.
    std::mutex capture_mutex_;
    CUstream capture_stream_ = nullptr;
};

} // namespace orime::detail::cuda

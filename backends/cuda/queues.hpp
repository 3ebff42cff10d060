// The streams of one GPU, in its primary context, and events on them.
#pragma once

#include "backends/cuda/api.hpp"
#include "core/runtime/backend.hpp"

namespace orime::detail::cuda {

/// The context and each stream are made on first use: they take time and memory that listing devices should not.
/// A stream needs no limit on its backlog: the driver has a queue of fixed size, and a call blocks while that is full.
class queues {
public:
    explicit queues(CUdevice device) : device_(device) {}

    CUcontext context();
    void select(std::size_t number) noexcept { current_ = number; }
    CUstream stream();

    std::unique_ptr<marker> mark();
    void follow(const marker& reached);
    void wait();
    /// For memory that is about to be freed.
    void drain() noexcept;

private:
    CUdevice device_;
    CUcontext context_ = nullptr;
    std::vector<CUstream> streams_;
    std::size_t current_ = 0;
};

} // namespace orime::detail::cuda

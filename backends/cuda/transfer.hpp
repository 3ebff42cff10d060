// Copies between pageable memory and the GPU, through pinned buffers that several threads fill.
// The driver's own staging uses one thread, and reaches a fraction of the bus's speed.
#pragma once

#include "backends/cuda/api.hpp"
#include "core/runtime/host_threads.hpp"

#include <array>
#include <cstddef>

namespace orime::detail::cuda {

struct stream_in_context {
    CUcontext context;
    CUstream stream;
};

class transfers {
public:
    /// Returns once the source has been read, which is before the data arrives.
    void upload(stream_in_context queue, CUdeviceptr target, const std::byte* source, std::size_t bytes);
    void download(stream_in_context queue, std::byte* target, CUdeviceptr source, std::size_t bytes);

private:
    struct buffer {
        void* memory = nullptr;
        CUevent last_use = nullptr;
    };
    /// One thread's buffers: it works on one while the GPU works on the other.
    struct lane {
        std::array<buffer, 2> buffers;
        std::size_t turn = 0;

        buffer& next();
    };

    /// Calls work(lane, take_piece) on several threads. take_piece() gives an empty piece at the end.
    template <class Work>
    void share_out(CUcontext context, std::size_t bytes, const Work& work);

    std::array<lane, most_host_threads> lanes_;
};

} // namespace orime::detail::cuda

#include "backends/cuda/transfer.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace orime::detail::cuda {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;

struct piece {
    std::size_t first = 0;
    std::size_t size = 0;
};

} // namespace

transfers::buffer& transfers::lane::next() {
    buffer& taken = buffers[turn++ % buffers.size()];
    if (taken.memory == nullptr) check(api().cuMemHostAlloc(&taken.memory, buffer_bytes, 0), "allocate pinned memory");
    if (taken.last_use == nullptr)
        check(api().cuEventCreate(&taken.last_use, CU_EVENT_DISABLE_TIMING), "create an event");
    check(api().cuEventSynchronize(taken.last_use), "finish its kernels"); // Its last use may be another stream's.
    return taken;
}

template <class Work>
void transfers::share_out(CUcontext context, std::size_t bytes, const Work& work) {
    // Pieces go to whichever thread is free, so that a slow one does not hold up the rest.
    std::atomic<std::size_t> taken = 0;
    share_among_host_threads(bytes, [&](std::size_t share, std::size_t /*shares*/) {
        const in_context scope(context);
        work(lanes_[share], [&] {
            const std::size_t first = std::min(taken.fetch_add(buffer_bytes), bytes);
            return piece{first, std::min(buffer_bytes, bytes - first)};
        });
    });
}

void transfers::upload(stream_in_context queue, CUdeviceptr target, const std::byte* source, std::size_t bytes) {
    share_out(queue.context, bytes, [&](lane& own, const auto& take_piece) {
        for (piece next = take_piece(); next.size > 0; next = take_piece()) {
            const buffer& staged = own.next();
            std::memcpy(staged.memory, source + next.first, next.size);
            check(api().cuMemcpyHtoDAsync(target + next.first, staged.memory, next.size, queue.stream),
                  "copy to the device");
            check(api().cuEventRecord(staged.last_use, queue.stream), "copy to the device");
        }
    });
}

void transfers::download(stream_in_context queue, std::byte* target, CUdeviceptr source, std::size_t bytes) {
    share_out(queue.context, bytes, [&](lane& own, const auto& take_piece) {
        const auto request = [&]() -> std::pair<piece, const buffer*> {
            const piece next = take_piece();
            if (next.size == 0) return {};
            const buffer& staged = own.next();
            check(api().cuMemcpyDtoHAsync(staged.memory, source + next.first, next.size, queue.stream),
                  "copy to the host");
            check(api().cuEventRecord(staged.last_use, queue.stream), "copy to the host");
            return {next, &staged};
        };
        for (auto arriving = request(); arriving.second != nullptr;) {
            const auto [part, staged] = std::exchange(arriving, request());
            check(api().cuEventSynchronize(staged->last_use), "finish its kernels");
            std::memcpy(target + part.first, staged->memory, part.size);
        }
    });
}

} // namespace orime::detail::cuda

#include "backends/cuda/transfer.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <vector>

namespace orime::detail::cuda {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
/// Less than this does not pay for starting a thread.
constexpr std::size_t least_share = 2 * buffer_bytes;

} // namespace

transfers::buffer& transfers::lane::next() {
    buffer& taken = buffers[turn++ % buffers.size()];
    if (taken.memory == nullptr) check(api().cuMemHostAlloc(&taken.memory, buffer_bytes, 0), "allocate pinned memory");
    if (taken.last_use == nullptr)
        check(api().cuEventCreate(&taken.last_use, CU_EVENT_DISABLE_TIMING), "create an event");
    return taken;
}

template <class Work>
void transfers::share_out(CUcontext context, std::size_t bytes, const Work& work) {
    static const std::size_t most_threads =
        std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, lanes_.size());
    const std::size_t threads = std::clamp<std::size_t>((bytes + least_share / 2) / least_share, 1, most_threads);
    const auto run_share = [&](std::size_t k) {
        const auto boundary = [&](std::size_t share) {
            return share == threads ? bytes : bytes / threads / 256 * 256 * share;
        };
        const in_context scope(context);
        work(lanes_[k], boundary(k), boundary(k + 1));
    };
    std::vector<std::future<void>> others;
    for (std::size_t k = 1; k < threads; ++k) others.push_back(std::async(run_share, k));
    run_share(0);
    for (std::future<void>& other : others) other.get();
}

void transfers::upload(stream_in_context queue, CUdeviceptr target, const std::byte* source, std::size_t bytes) {
    share_out(queue.context, bytes, [&](lane& own, std::size_t first, std::size_t last) {
        for (; first < last; first += buffer_bytes) {
            const std::size_t size = std::min(buffer_bytes, last - first);
            const buffer& staged = own.next();
            check(api().cuEventSynchronize(staged.last_use), "finish its kernels");
            std::memcpy(staged.memory, source + first, size);
            check(api().cuMemcpyHtoDAsync(target + first, staged.memory, size, queue.stream), "copy to the device");
            check(api().cuEventRecord(staged.last_use, queue.stream), "copy to the device");
        }
    });
}

void transfers::download(stream_in_context queue, std::byte* target, CUdeviceptr source, std::size_t bytes) {
    share_out(queue.context, bytes, [&](lane& own, std::size_t first, std::size_t last) {
        const auto size_at = [&](std::size_t offset) { return std::min(buffer_bytes, last - offset); };
        const auto request = [&](std::size_t offset) -> const buffer* {
            if (offset >= last) return nullptr;
            const buffer& staged = own.next();
            check(api().cuMemcpyDtoHAsync(staged.memory, source + offset, size_at(offset), queue.stream),
                  "copy to the host");
            check(api().cuEventRecord(staged.last_use, queue.stream), "copy to the host");
            return &staged;
        };
        for (const buffer* arriving = request(first); arriving != nullptr; first += buffer_bytes) {
            const buffer* following = request(first + buffer_bytes);
            check(api().cuEventSynchronize(arriving->last_use), "finish its kernels");
            std::memcpy(target + first, arriving->memory, size_at(first));
            arriving = following;
        }
    });
}

} // namespace orime::detail::cuda

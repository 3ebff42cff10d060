#include "backends/common/transfers.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

namespace orime::detail {
namespace {

struct piece {
    std::size_t first = 0;
    std::size_t size = 0;

    [[nodiscard]] kernel_arg of(kernel_arg whole) const { return {whole.buffer, whole.bits + first}; }
};

} // namespace

transfers::buffer_set& transfers::own_buffers() {
    const std::scoped_lock lock(sets_mutex_);
    return sets_[std::this_thread::get_id()];
}

transit_buffer& transfers::next_free(lane& own) {
    std::unique_ptr<transit_buffer>& taken = own.buffers[own.turn++ % own.buffers.size()];
    if (!taken) taken = make_();
    taken->wait(); // Its last use may be another queue's.
    return *taken;
}

template <class Work>
void transfers::share_out(std::size_t bytes, const Work& work) {
    // Pieces go to whichever thread is free, so that a slow one does not hold up the rest.
    std::atomic<std::size_t> taken = 0;
    const auto take_piece = [&] {
        const std::size_t first = std::min(taken.fetch_add(transit_buffer::capacity), bytes);
        return piece{first, std::min(transit_buffer::capacity, bytes - first)};
    };
    buffer_set& own = own_buffers();
    share_among_host_threads(bytes,
                             [&](std::size_t share, std::size_t /*shares*/) { work(own.lanes[share], take_piece); });
}

void transfers::upload(void* queue, kernel_arg target, const void* source, std::size_t bytes) {
    const transfer_watch* watch = transfer_watch::current();
    share_out(bytes, [&](lane& own, const auto& take_piece) {
        for (piece next = take_piece(); next.size > 0; next = take_piece()) {
            transit_buffer& staged = next_free(own);
            const std::byte* host = static_cast<const std::byte*>(source) + next.first;
            std::memcpy(staged.memory(), host, next.size);
            staged.start_upload(queue, next.of(target), next.size);
            transfer_watch::passes(watch, host, next.size);
        }
    });
}

void transfers::download(void* queue, void* target, kernel_arg source, std::size_t bytes) {
    if (bytes == 0) return;
    const transfer_watch* watch = transfer_watch::current();
    if (bytes <= transit_buffer::capacity) {
        std::unique_ptr<transit_buffer>& staged = own_buffers().for_one_piece;
        if (!staged) staged = make_();
        staged->download(queue, source, bytes);
        if (transfer_watch::passes(watch, target, bytes)) std::memcpy(target, staged->memory(), bytes);
        return;
    }
    share_out(bytes, [&](lane& own, const auto& take_piece) {
        const auto request = [&]() -> std::pair<piece, transit_buffer*> {
            const piece next = take_piece();
            if (next.size == 0) return {};
            transit_buffer& staged = next_free(own);
            staged.start_download(queue, next.of(source), next.size);
            return {next, &staged};
        };
        for (auto arriving = request(); arriving.second != nullptr;) {
            const auto [part, staged] = std::exchange(arriving, request());
            std::byte* host = static_cast<std::byte*>(target) + part.first;
            const bool is_wanted = transfer_watch::passes(watch, host, part.size);
            staged->wait();
            if (is_wanted) std::memcpy(host, staged->memory(), part.size);
        }
    });
}

} // namespace orime::detail

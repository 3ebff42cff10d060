#include "core/runtime/device/device_state.hpp"

#include "core/runtime/device/host_threads.hpp"
#include "core/runtime/device/transfer_watch.hpp"
#include "core/runtime/process/lock.hpp"
#include "core/runtime/process/pinned_watch.hpp"

#include <atomic>

namespace orime::detail {
namespace {

/// Caps a device's limits at those of a usual GPU, so that a program that works on a laptop also works on a GPU.
device_properties portable_limits(device_properties own) {
    own.max_gang_lanes = std::min(own.max_gang_lanes, max_gang_lanes);
    own.max_shared_bytes = std::min<std::int64_t>(own.max_shared_bytes, 48 << 10);
    return own;
}

/// Shows each piece to the transfer_watch, and returns which pieces it has let pass.
std::vector<char> inspect_pieces(std::span<const std::byte> memory) {
    constexpr std::size_t piece = transfer_watch::piece_bytes;
    std::vector<char> passed((memory.size() + piece - 1) / piece);
    std::atomic<std::size_t> taken = 0;
    const transfer_watch* watch = transfer_watch::current();
    share_among_host_threads(memory.size(), [&](std::size_t /*share*/, std::size_t /*shares*/) {
        for (std::size_t k = taken++; k < passed.size(); k = taken++)
            passed[k] =
                transfer_watch::passes(watch, &memory[k * piece], std::min(piece, memory.size() - k * piece)) ? 1 : 0;
    });
    return passed;
}

/// The host inspects one batch of pieces while the device writes the batch before.
void download_watched(command_queue& queue, std::span<std::byte> pinned, kernel_arg source) {
    constexpr std::size_t piece = transfer_watch::piece_bytes;
    constexpr std::size_t batch = 32 * piece;
    for (std::size_t start = 0; start < pinned.size(); start += batch) {
        const std::vector<char> passed = inspect_pieces(pinned.subspan(start, std::min(batch, pinned.size() - start)));
        for (auto first = passed.begin(); (first = std::find(first, passed.end(), 1)) != passed.end();) {
            const auto last = std::find(first, passed.end(), 0);
            const std::size_t offset = start + to_bits(first - passed.begin()) * piece;
            queue.download(&pinned[offset], {source.buffer, source.bits + offset},
                           std::min(to_bits(last - first) * piece, pinned.size() - offset), host_side::overlapped);
            first = last;
        }
    }
    queue.wait();
}

constinit thread_local std::int64_t own_transfers = 0;

} // namespace

device_state::device_state(std::string name, std::unique_ptr<backend> owned)
    : driver_(std::move(name), std::move(owned)), properties_(portable_limits(traits().limits)), queues_(driver_),
      pool_(driver_, queues_, counters_), planner_(driver_->make_planner(*this)) {}

void* device_state::allocate_pinned(std::size_t bytes) {
    void* memory = unlocked([&] { return driver_->allocate_pinned(std::max<std::size_t>(bytes, 1)); });
    pinned_[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
    return memory;
}

void device_state::release_pinned(void* memory) noexcept {
    pinned_.erase(reinterpret_cast<std::uintptr_t>(memory));
    if (usable()) unlocked([&] { driver_->release_pinned(memory); });
}

host_side device_state::side_of(const void* memory, std::size_t bytes) const {
    const auto first = reinterpret_cast<std::uintptr_t>(memory);
    const auto after = pinned_.upper_bound(first);
    if (after == pinned_.begin() || std::prev(after)->first + std::prev(after)->second < first + bytes)
        return host_side::pageable;
    return queues_.current() == 0 ? host_side::pinned : host_side::overlapped;
}

void device_state::upload(kernel_arg target, const void* source, std::size_t bytes) {
    const host_side side = side_of(source, bytes);
    call([&](command_queue& queue) {
        if (side != host_side::pinned || transfer_watch::current() == nullptr)
            return queue.upload(target, source, bytes, side);
        queue.upload(target, source, bytes, host_side::overlapped);
        inspect_pieces({static_cast<const std::byte*>(source), bytes});
        queue.wait();
    });
    count_transfer(direction::to_device, static_cast<std::int64_t>(bytes));
}

void device_state::download(void* target, kernel_arg source, std::size_t bytes) {
    const host_side side = side_of(target, bytes);
    if (const auto first = reinterpret_cast<std::uintptr_t>(target); side == host_side::overlapped)
        queues_.use(overlapped_downloads_, {first, first + bytes, true});
    call([&](command_queue& queue) {
        if (side != host_side::pinned || transfer_watch::current() == nullptr)
            return queue.download(target, source, bytes, side);
        download_watched(queue, {static_cast<std::byte*>(target), bytes}, source);
    });
    count_transfer(direction::to_host, static_cast<std::int64_t>(bytes));
}

void device_state::count_transfer(direction way, std::int64_t bytes) {
    (way == direction::to_device ? counters_.bytes_to_device : counters_.bytes_to_host) += bytes;
    ++(way == direction::to_device ? counters_.copies_to_device : counters_.copies_to_host);
    own_transfers += bytes;
}

std::int64_t bytes_copied_by_this_thread() { return own_transfers; }

std::unique_ptr<program> device_state::build(const ir::kernel& kernel) {
    std::unique_ptr<program> built = unlocked([&] { return driver_->build(kernel); });
    counters_.kernels_compiled += built->from_cache ? 0 : 1;
    return built;
}

} // namespace orime::detail

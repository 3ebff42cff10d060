#include "core/runtime/device_state.hpp"

#include "core/runtime/host_threads.hpp"
#include "core/runtime/lock.hpp"
#include "core/runtime/pinned_watch.hpp"
#include "core/runtime/transfer_watch.hpp"
#include "core/support/host_memory.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <atomic>

namespace orime::detail {
namespace {

/// No device allows more than a usual GPU, so that what works on a laptop works there.
device_properties portable_limits(device_properties own) {
    own.max_gang_lanes = std::min(own.max_gang_lanes, max_gang_lanes);
    own.max_shared_bytes = std::min<std::int64_t>(own.max_shared_bytes, 48 << 10);
    return own;
}

/// For each piece, whether the transfer_watch has let it pass.
std::vector<char> inspect_pieces(std::span<const std::byte> memory) {
    constexpr std::size_t piece = transfer_watch::piece_bytes;
    std::vector<char> passed((memory.size() + piece - 1) / piece);
    std::atomic<std::size_t> taken = 0;
    share_among_host_threads(memory.size(), [&](std::size_t /*share*/, std::size_t /*shares*/) {
        for (std::size_t k = taken++; k < passed.size(); k = taken++)
            passed[k] = transfer_watch::passes(&memory[k * piece], std::min(piece, memory.size() - k * piece)) ? 1 : 0;
    });
    return passed;
}

/// The host inspects one batch of pieces while the device writes the batch before.
void download_watched(backend& driver, std::span<std::byte> pinned, slot source) {
    constexpr std::size_t piece = transfer_watch::piece_bytes;
    constexpr std::size_t batch = 32 * piece;
    for (std::size_t start = 0; start < pinned.size(); start += batch) {
        const std::vector<char> passed = inspect_pieces(pinned.subspan(start, std::min(batch, pinned.size() - start)));
        for (auto first = passed.begin(); (first = std::find(first, passed.end(), 1)) != passed.end();) {
            const auto last = std::find(first, passed.end(), 0);
            const std::size_t offset = start + to_bits(first - passed.begin()) * piece;
            driver.download(&pinned[offset], {source.buffer, source.bits + offset},
                            std::min(to_bits(last - first) * piece, pinned.size() - offset), host_side::overlapped);
            first = last;
        }
    }
    driver.wait();
}

} // namespace

device_block::device_block(device_state& device, std::size_t bytes)
    : device_(&device), buffer_(device.allocate(bytes)), bytes_(bytes) {
    use(access_mode::exclusive);
}

device_block::~device_block() {
    if (device_ != nullptr) device_->release(buffer_, bytes_, std::move(usage_));
}

void device_block::use(access_mode mode) const {
    if (device_ != nullptr) device_->queues().use(usage_, mode);
}

device_state::device_state(std::string name, std::unique_ptr<backend> driver)
    : name_(std::move(name)), driver_(std::move(driver)), generation_(fork_generation()),
      properties_(portable_limits(traits().limits)), queues_(*driver_), present_(*this) {}

bool device_state::usable() const { return !traits().builds() || generation_ == fork_generation(); }

backend& device_state::driver() {
    if (!usable())
        throw device_error(fmt::format("{} cannot be used after fork(), because its driver stays with the parent; "
                                       "fork before the first use of Orime, or call exec",
                                       name_));
    return *driver_;
}

queue_set& device_state::queues() {
    driver();
    return queues_;
}

void* device_state::allocate(std::size_t bytes) {
    backend& owner = driver();
    const auto size = static_cast<std::int64_t>(bytes);
    const auto no_room = [&](std::string_view cause) {
        return device_error(fmt::format("{} is out of memory: {} bytes were asked for, while Orime uses {} of its {}{}",
                                        name_, bytes, counters_.bytes_in_use, properties_.memory_bytes, cause));
    };
    // Some drivers would promise the memory, and fail at its first use.
    if (!traits().native && size > properties_.memory_bytes - counters_.bytes_in_use) throw no_room("");
    if (!traits().native && size > properties_.max_allocation_bytes)
        throw no_room(fmt::format(", and one array can have at most {}", properties_.max_allocation_bytes));
    try {
        void* buffer = pool_.allocate(owner, queues_, bytes);
        counters_.bytes_allocated += size;
        counters_.bytes_in_use += size;
        return buffer;
    } catch (const device_error& failure) {
        throw no_room(fmt::format(" ({})", failure.what()));
    }
}

void device_state::release(void* buffer, std::size_t bytes, usage last) noexcept {
    const auto lock = lock_runtime();
    counters_.bytes_in_use -= static_cast<std::int64_t>(bytes);
    if (usable()) pool_.release(*driver_, buffer, bytes, std::move(last));
}

void* device_state::allocate_pinned(std::size_t bytes) {
    void* memory = driver().allocate_pinned(std::max<std::size_t>(bytes, 1));
    pinned_[reinterpret_cast<std::uintptr_t>(memory)] = bytes;
    return memory;
}

void device_state::release_pinned(void* memory) noexcept {
    try {
        if (traits().checks) pinned_watch::end();
    } catch (const check_error& finding) {
        defer_current_error(finding);
    }
    pinned_.erase(reinterpret_cast<std::uintptr_t>(memory));
    if (usable()) driver_->release_pinned(memory);
}

host_side device_state::side_of(const void* memory, std::size_t bytes) const {
    const auto first = reinterpret_cast<std::uintptr_t>(memory);
    const auto after = pinned_.upper_bound(first);
    if (after == pinned_.begin() || std::prev(after)->first + std::prev(after)->second < first + bytes)
        return host_side::pageable;
    return queues_.current() == 0 ? host_side::pinned : host_side::overlapped;
}

void device_state::watch_copy(const void* memory, std::size_t bytes, direction way) const {
    if (side_of(memory, bytes) != host_side::overlapped) {
        if (way == direction::to_host) pinned_watch::end(); // It has waited for what came before.
        return;
    }
    const auto first = reinterpret_cast<std::uintptr_t>(memory);
    const auto [start, size] = *std::prev(pinned_.upper_bound(first));
    // The rest of the allocation's last page holds nothing.
    const std::size_t watched = first + bytes == start + size ? start + in_whole_pages(size) - first : bytes;
    pinned_watch::add({static_cast<std::byte*>(const_cast<void*>(memory)), watched}, way == direction::to_device);
}

void device_state::upload(slot target, const void* source, std::size_t bytes) {
    if (traits().checks) watch_copy(source, bytes, direction::to_device);
    const host_side side = side_of(source, bytes);
    const bool is_watched = side == host_side::pinned && transfer_watch::is_on();
    driver().upload(target, source, bytes, is_watched ? host_side::overlapped : side);
    if (is_watched) {
        inspect_pieces({static_cast<const std::byte*>(source), bytes});
        driver().wait();
    }
    count_transfer(direction::to_device, static_cast<std::int64_t>(bytes));
}

void device_state::download(void* target, slot source, std::size_t bytes) {
    if (traits().checks) watch_copy(target, bytes, direction::to_host);
    const host_side side = side_of(target, bytes);
    if (side == host_side::pinned && transfer_watch::is_on())
        download_watched(driver(), {static_cast<std::byte*>(target), bytes}, source);
    else
        driver().download(target, source, bytes, side);
    count_transfer(direction::to_host, static_cast<std::int64_t>(bytes));
}

void device_state::count_transfer(direction way, std::int64_t bytes) {
    (way == direction::to_device ? counters_.bytes_to_device : counters_.bytes_to_host) += bytes;
    ++(way == direction::to_device ? counters_.copies_to_device : counters_.copies_to_host);
}

program& device_state::kernel_for(const recipe& order, const step* work) {
    if (const auto found = kernels_.find(order); found != kernels_.end()) return *found->second;

    const ir::kernel lowered = work == nullptr ? lower(order, {}) : lower(order, work->label, work->source);
    std::unique_ptr<program> built = driver().build(lowered);
    built->lanes = lowered.lanes;
    for (const ir::parameter& taken : lowered.code.parameters)
        if (!ir::is_own_array(taken.kind)) built->slots.push_back(taken.slot);
    counters_.kernels_compiled += built->from_cache ? 0 : 1;
    return *kernels_.emplace(order, std::move(built)).first->second;
}

slot device_state::group_counter() {
    device_block& own = group_counters_[queues_.current()];
    if (own.device() == nullptr) {
        device_block counter(*this, sizeof(std::uint32_t));
        driver().zero(counter.at(0), sizeof(std::uint32_t));
        own = std::move(counter);
    }
    return own.at(0);
}

} // namespace orime::detail

#include "core/runtime/host_backend.hpp"

#include "core/support/host_memory.hpp"

#include <unistd.h>

#include <chrono>
#include <cstring>

namespace orime::detail {
namespace {

void zero_bytes(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    std::memset(address<std::byte>(slots[0]) + begin, 0, static_cast<std::size_t>(end - begin));
}

void copy_bytes(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    std::memcpy(address<std::byte>(slots[0]) + begin, address<std::byte>(slots[1]) + begin,
                static_cast<std::size_t>(end - begin));
}

class moment : public marker {
public:
    void wait() const override {}
    [[nodiscard]] double seconds_since(const marker& earlier) const override {
        return std::chrono::duration<double>(time_ - static_cast<const moment&>(earlier).time_).count();
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class serial_sequence : public sequence {
public:
    serial_sequence(std::vector<launch> launches, slot guard) : launches_(std::move(launches)), guard_(guard) {}

    void run(std::int64_t repeats) override {
        for (std::int64_t pass = 0; pass < repeats; ++pass) {
            for (const launch& work : launches_) {
                if (guard_.buffer != nullptr && *address<std::int64_t>(guard_) <= 0) return;
                work.native(work.slots.data(), 0, work.size);
            }
        }
    }

private:
    std::vector<launch> launches_;
    slot guard_;
};

} // namespace

host_backend::host_backend(std::string description, int threads)
    : traits_{.description = std::move(description), .native = true} {
    const std::int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    traits_.limits = {memory, memory, threads, max_gang_lanes, INT64_MAX, true};
}

void* host_backend::allocate(std::size_t bytes) { return allocate_host(bytes).release(); }
void host_backend::release(void* buffer) noexcept { free_memory{}(buffer); }

void host_backend::zero(slot target, std::size_t bytes) { on_bytes(zero_bytes, bytes, {target}); }

void host_backend::upload(slot target, const void* source, std::size_t bytes, host_side /*kind*/) {
    on_bytes(copy_bytes, bytes, {target, {const_cast<void*>(source)}});
}

void host_backend::download(void* target, slot source, std::size_t bytes, host_side /*kind*/) {
    on_bytes(copy_bytes, bytes, {{target}, source});
}

std::unique_ptr<sequence> host_backend::prepare(std::vector<launch> launches, slot guard) {
    return std::make_unique<serial_sequence>(std::move(launches), guard);
}

std::unique_ptr<marker> host_backend::mark() { return std::make_unique<moment>(); }

// Shared out as a loop would be, so that each page is first touched by the thread that will use it.
void host_backend::on_bytes(native_function function, std::size_t bytes, std::vector<slot> slots) {
    constexpr std::size_t light_bytes = std::size_t{256} << 10;
    submit({nullptr, function, static_cast<std::int64_t>(bytes), std::move(slots), bytes < light_bytes});
}

} // namespace orime::detail

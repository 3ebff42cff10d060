#include "core/runtime/cpu/host_backend.hpp"

#include "core/runtime/cpu/cpu_planner.hpp"
#include "core/support/host_memory.hpp"

#include <unistd.h>

#include <chrono>
#include <cstring>

namespace orime::detail {
namespace {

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
    serial_sequence(std::vector<launch> launches, kernel_arg guard) : launches_(std::move(launches)), guard_(guard) {}

    void run(std::int64_t repeats) override {
        for (std::int64_t pass = 0; pass < repeats; ++pass) {
            for (const launch& work : launches_) {
                if (guard_.buffer != nullptr && *address<std::int64_t>(guard_) <= 0) return;
                std::get<host_launch>(work).run_whole();
            }
        }
    }

private:
    std::vector<launch> launches_;
    kernel_arg guard_;
};

} // namespace

host_backend::host_backend(std::string description, int threads)
    : traits_{.description = std::move(description), .shares_host_memory = true, .uses_driver = false} {
    const std::int64_t memory = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    traits_.limits = {memory, memory, threads, max_gang_lanes, INT64_MAX, true};
}

void* host_backend::allocate(std::size_t bytes) { return allocate_host(bytes).release(); }
void host_backend::release(void* buffer) noexcept { free_memory{}(buffer); }

std::unique_ptr<planner> host_backend::make_planner(device_state& device) {
    return std::make_unique<cpu_planner>(device);
}

device_state& host_device() {
    static device_state& host = *new device_state("the host", std::make_unique<host_backend>("the calling thread", 1));
    return host;
}

void host_queue::zero(kernel_arg target, std::size_t bytes) { fill(address<std::byte>(target), nullptr, bytes); }

void host_queue::upload(kernel_arg target, const void* source, std::size_t bytes, host_side /*kind*/) {
    fill(address<std::byte>(target), static_cast<const std::byte*>(source), bytes);
}

void host_queue::download(void* target, kernel_arg source, std::size_t bytes, host_side /*kind*/) {
    fill(static_cast<std::byte*>(target), address<std::byte>(source), bytes);
}

// The bytes are shared out as a loop would be, so that each page is first touched by the thread that will use it.
void host_queue::fill(std::byte* target, const std::byte* source, std::size_t bytes) {
    constexpr std::size_t serial_bytes = std::size_t{256} << 10;
    const auto task = [target, source](std::int64_t begin, std::int64_t end) {
        if (source == nullptr)
            std::memset(target + begin, 0, to_bits(end - begin));
        else
            std::memcpy(target + begin, source + begin, to_bits(end - begin));
    };
    submit(host_launch{task, static_cast<std::int64_t>(bytes), bytes < serial_bytes});
}

void host_queue::submit(const launch& work) { std::get<host_launch>(work).run_whole(); }

std::unique_ptr<sequence> host_queue::prepare(std::vector<launch> launches, kernel_arg guard) {
    return std::make_unique<serial_sequence>(std::move(launches), guard);
}

std::unique_ptr<marker> host_queue::mark() { return std::make_unique<moment>(); }

} // namespace orime::detail

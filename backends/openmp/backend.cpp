// The host's own cores. Every operation is complete when it returns.
#include "core/runtime/backend.hpp"

#include "backends/openmp/team.hpp"
#include "backends/openmp/timed_sequence.hpp"
#include "core/runtime/host_memory.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <cstring>
#include <fstream>

namespace orime::detail::openmp {
namespace {

std::byte* address_of(const slot& place) { return static_cast<std::byte*>(place.buffer) + place.bits; }

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name") && line.find(": ") != std::string::npos)
            return line.substr(line.find(": ") + 2);
    return "CPU";
}

void zero_bytes(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    std::memset(address_of(slots[0]) + begin, 0, static_cast<std::size_t>(end - begin));
}

void copy_bytes(const slot* slots, std::int64_t begin, std::int64_t end) noexcept {
    std::memcpy(address_of(slots[0]) + begin, address_of(slots[1]) + begin, static_cast<std::size_t>(end - begin));
}

class openmp_backend : public backend {
public:
    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate(std::size_t bytes) override { return allocate_host(bytes).release(); }
    void release(void* buffer) noexcept override { free_memory{}(buffer); }

    void zero(slot target, std::size_t bytes) override { on_bytes(zero_bytes, bytes, {target}); }
    void upload(slot target, const void* source, std::size_t bytes) override {
        on_bytes(copy_bytes, bytes, {target, {const_cast<void*>(source)}});
    }
    void download(void* target, slot source, std::size_t bytes) override {
        on_bytes(copy_bytes, bytes, {{target}, source});
    }

    std::unique_ptr<program> build(const ir::kernel& /*kernel*/) override { return nullptr; }

    void submit(const launch& work) override {
        const int threads = work.light ? 1 : available_threads();
        if (threads == 1) return run_share(work, 0, 1);
#pragma omp parallel num_threads(threads)
        run_share(work, omp_get_thread_num(), omp_get_num_threads());
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot guard) override {
        const void* remaining = guard.buffer == nullptr ? nullptr : address_of(guard);
        return std::make_unique<timed_sequence>(std::move(launches), static_cast<const std::int64_t*>(remaining));
    }

    void wait() override {}

private:
    /// Shared out as a loop would be, so that each page is first touched by the thread that will use it.
    void on_bytes(native_function function, std::size_t bytes, std::vector<slot> slots) {
        constexpr std::size_t light_bytes = std::size_t{256} << 10;
        submit({nullptr, function, static_cast<std::int64_t>(bytes), std::move(slots), bytes < light_bytes});
    }

    device_traits traits_{.description = fmt::format("{}, {} thread{}", processor_name(), available_threads(),
                                                     available_threads() == 1 ? "" : "s"),
                          .native = true,
                          .compute_units = available_threads()};
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    std::vector<std::unique_ptr<backend>> found;
    found.push_back(std::make_unique<openmp_backend>());
    return found;
}

} // namespace orime::detail::openmp

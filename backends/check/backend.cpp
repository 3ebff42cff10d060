// Implements the check device, which looks for mistakes. Like a GPU, it keeps its buffers apart from the user's memory.
#include "backends/check/check_planner.hpp"
#include "core/runtime/cpu/host_backend.hpp"
#include "core/runtime/process/deferred_error.hpp"
#include "core/runtime/process/pinned_watch.hpp"
#include "core/support/host_memory.hpp"

namespace orime::detail::check {
namespace {

/// Maps the address of each pinned allocation to its size. The runtime's lock guards it.
using pinned_sizes = std::map<const void*, std::size_t>;

/// It guards pinned memory for as long as a GPU might still be copying it.
class check_queue : public host_queue {
public:
    explicit check_queue(const pinned_sizes& pinned) : pinned_(pinned) {}

    void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override {
        if (kind == host_side::overlapped) watch(source, bytes, true);
        host_queue::upload(target, source, bytes, kind);
    }

    void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override {
        if (kind == host_side::overlapped)
            watch(target, bytes, false);
        else
            wait();
        host_queue::download(target, source, bytes, kind);
    }

    void wait() override {
        const runtime_lock lock;
        pinned_watch::end();
    }

private:
    void watch(const void* memory, std::size_t bytes, bool allows_reads) const {
        const runtime_lock lock;
        const auto [start, size] = *std::prev(pinned_.upper_bound(memory));
        const std::size_t offset = reinterpret_cast<std::uintptr_t>(memory) - reinterpret_cast<std::uintptr_t>(start);
        // The rest of the allocation's last page holds nothing.
        const std::size_t watched = offset + bytes == size ? in_whole_pages(size) - offset : bytes;
        pinned_watch::add({static_cast<std::byte*>(const_cast<void*>(memory)), watched}, allows_reads);
    }

    const pinned_sizes& pinned_;
};

class check_backend : public host_backend {
public:
    check_backend()
        : host_backend("an interpreter that finds mistakes in kernels", 1), traits_(host_backend::traits()) {
        traits_.shares_host_memory = false;
        traits_.audits_memory = true;
    }

    [[nodiscard]] const device_traits& traits() const override { return traits_; }
    std::unique_ptr<planner> make_planner(device_state& device) override {
        return std::make_unique<check_planner>(device);
    }
    std::unique_ptr<command_queue> make_queue() override { return std::make_unique<check_queue>(pinned_); }

    void* allocate_pinned(std::size_t bytes) override {
        const runtime_lock lock;
        void* memory = allocate_pages(bytes).release();
        pinned_[memory] = bytes;
        return memory;
    }

    void release_pinned(void* memory) noexcept override {
        const runtime_lock lock;
        try {
            pinned_watch::end();
        } catch (const check_error& finding) {
            defer_current_error(finding);
        }
        pinned_.erase(memory);
        release(memory);
    }

private:
    device_traits traits_;
    pinned_sizes pinned_;
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    std::vector<std::unique_ptr<backend>> found;
    found.push_back(std::make_unique<check_backend>());
    return found;
}

} // namespace orime::detail::check

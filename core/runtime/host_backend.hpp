// The host's memory and the calling thread as a device. Every operation is complete when it returns.
#pragma once

#include "core/runtime/backend.hpp"

namespace orime::detail {

class host_backend : public backend {
public:
    host_backend(std::string description, int threads);

    [[nodiscard]] const device_traits& traits() const override { return traits_; }

    void* allocate(std::size_t bytes) override;
    void release(void* buffer) noexcept override;
    void zero(slot target, std::size_t bytes) override;
    void upload(slot target, const void* source, std::size_t bytes, host_side kind) override;
    void download(void* target, slot source, std::size_t bytes, host_side kind) override;
    void* allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
    void release_pinned(void* memory) noexcept override { release(memory); }

    std::unique_ptr<program> build(const ir::kernel& /*kernel*/) override { return nullptr; }
    void submit(const launch& work) override { work.native(work.slots.data(), 0, work.size); }
    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot guard) override;

    void select_queue(std::size_t /*number*/) noexcept override {}
    void* native_queue() override { return nullptr; }
    std::unique_ptr<marker> mark() override;
    void follow(const marker& /*reached*/) override {}
    void wait() override {}

private:
    void on_bytes(native_function function, std::size_t bytes, std::vector<slot> slots);

    device_traits traits_;
};

} // namespace orime::detail

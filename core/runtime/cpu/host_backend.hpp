// Presents the host's memory and the calling thread as a device. Every command is complete when it returns.
#pragma once

#include "core/runtime/device/device_state.hpp"

namespace orime::detail {

class host_queue : public command_queue {
public:
    void zero(kernel_arg target, std::size_t bytes) override;
    void upload(kernel_arg target, const void* source, std::size_t bytes, host_side kind) override;
    void download(void* target, kernel_arg source, std::size_t bytes, host_side kind) override;
    void submit(const launch& work) override;
    std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg guard) override;
    void wait() override {}
    std::unique_ptr<marker> mark() override;
    void follow(const marker& /*reached*/) override {}
    void* native() override { return nullptr; }

private:
    /// Copies from `source` or, if that is null, stores zeros.
    void fill(std::byte* target, const std::byte* source, std::size_t bytes);
};

class host_backend : public backend {
public:
    host_backend(std::string description, int threads);

    [[nodiscard]] const device_traits& traits() const override { return traits_; }
    std::unique_ptr<planner> make_planner(device_state& device) override;
    std::unique_ptr<command_queue> make_queue() override { return std::make_unique<host_queue>(); }

    void* allocate(std::size_t bytes) override;
    void release(void* buffer) noexcept override;
    void* allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
    void release_pinned(void* memory) noexcept override { release(memory); }

    std::unique_ptr<program> build(const ir::kernel& /*kernel*/) override { return nullptr; }

private:
    device_traits traits_;
};

/// Returns the device for loops that are not offloaded, which run on the calling thread. It never has a data region.
device_state& host_device();

} // namespace orime::detail

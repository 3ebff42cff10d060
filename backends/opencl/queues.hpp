// The context of one device, its in-order command queues, and events on them.
#pragma once

#include "backends/opencl/api.hpp"
#include "core/runtime/backend.hpp"

namespace orime::detail::opencl {

/// The context and each queue are made on first use: they take time and memory that listing devices should not.
class queues {
public:
    explicit queues(cl_device_id device) : device_(device) {}

    cl_context context();
    void select(std::size_t number) noexcept { current_ = number; }
    cl_command_queue queue();

    std::unique_ptr<marker> mark();
    void follow(const marker& reached);
    void wait();
    void drain() noexcept;

private:
    cl_device_id device_;
    cl_context context_ = nullptr;
    std::vector<cl_command_queue> queues_;
    std::size_t current_ = 0;
};

} // namespace orime::detail::opencl

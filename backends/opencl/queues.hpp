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
    /// The same, for a command that the caller will not wait for. It may first wait for much older ones.
    cl_command_queue queue_with_room() {
        if (current_ >= queues_.size() || queues_[current_].room == 0) make_room();
        --queues_[current_].room;
        return queues_[current_].handle;
    }
    /// For a buffer that has been released: the driver keeps it until the commands that use it have run.
    void note_release(std::size_t bytes) noexcept;

    std::unique_ptr<marker> mark();
    void follow(const marker& reached);
    void wait();
    void drain() noexcept;

private:
    /// A driver accepts any number of commands, and holds memory for each. So they are counted off in batches, and
    /// before a third batch begins the host waits for the first. The device still has the second to work on.
    struct batched_queue {
        cl_command_queue handle = nullptr;
        int room = 0; ///< How many more commands the current batch takes.
        std::unique_ptr<marker> end_of_last_batch;
    };

    void make_room();
    static void begin_batch(batched_queue& target);

    cl_device_id device_;
    cl_context context_ = nullptr;
    std::vector<batched_queue> queues_;
    std::size_t current_ = 0;
    std::size_t released_bytes_ = 0; ///< Since a release last ended the batches.
};

} // namespace orime::detail::opencl

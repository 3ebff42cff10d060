// Copies between pageable memory and a GPU, through pinned buffers that several threads fill.
// A driver's own staging uses one thread, and reaches a fraction of the bus's speed.
#pragma once

#include "core/runtime/device/host_threads.hpp"
#include "core/runtime/device/transfer_watch.hpp"

#include <orime/detail/loop_request.hpp>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace orime::detail {

/// Holds a pinned staging buffer and the last copy that used it. Each thread uses its own.
/// The parameter `queue` is the backend's native queue.
class transit_buffer {
public:
    static constexpr std::size_t capacity = transfer_watch::piece_bytes;

    virtual ~transit_buffer() = default;

    [[nodiscard]] virtual void* memory() const = 0;
    virtual void start_upload(void* queue, kernel_arg target, std::size_t bytes) = 0;
    virtual void start_download(void* queue, kernel_arg source, std::size_t bytes) = 0;
    /// Waits for the copy that was started last, if there is one.
    virtual void wait() = 0;
    /// Downloads and blocks, which is faster than start_download and wait.
    virtual void download(void* queue, kernel_arg source, std::size_t bytes) = 0;
};

class transfers {
public:
    using buffer_maker = std::function<std::unique_ptr<transit_buffer>()>;

    /// Buffers are made on first use, by the thread that needs them.
    explicit transfers(buffer_maker make) : make_(std::move(make)) {}

    /// Returns once the source has been read, which is before the data arrives.
    void upload(void* queue, kernel_arg target, const void* source, std::size_t bytes);
    void download(void* queue, void* target, kernel_arg source, std::size_t bytes);

private:
    /// Double-buffers for one thread, which works on one buffer while the GPU works on the other.
    struct lane {
        std::array<std::unique_ptr<transit_buffer>, 2> buffers;
        std::size_t turn = 0;
    };

    /// Each calling thread has its own buffers, so that its copies never wait for another thread's queue.
    struct buffer_set {
        std::array<lane, most_host_threads> lanes;
        /// A download of one piece has its own buffer, so that it never waits for an upload before it is started.
        std::unique_ptr<transit_buffer> for_one_piece;
    };

    buffer_set& own_buffers();
    transit_buffer& next_free(lane& own);

    /// Calls work(lane, take_piece) on several threads. take_piece() returns an empty piece at the end.
    template <class Work>
    void share_out(std::size_t bytes, const Work& work);

    buffer_maker make_;
    std::mutex sets_mutex_;
    std::map<std::thread::id, buffer_set> sets_; ///< A new thread usually reuses the id and set of an ended one.
};

} // namespace orime::detail

// Copies between pageable memory and a GPU, through pinned buffers that several threads fill.
// A driver's own staging uses one thread, and reaches a fraction of the bus's speed.
#pragma once

#include "core/runtime/host_threads.hpp"
#include "core/runtime/transfer_watch.hpp"

#include <orime/detail/step.hpp>

#include <array>
#include <memory>

namespace orime::detail {

/// Pinned memory, and the last copy that used it. Different threads use different ones at once.
/// A `queue` is the backend's native queue.
class transit_buffer {
public:
    static constexpr std::size_t capacity = transfer_watch::piece_bytes;

    virtual ~transit_buffer() = default;

    [[nodiscard]] virtual void* memory() const = 0;
    virtual void start_upload(void* queue, slot target, std::size_t bytes) = 0;
    virtual void start_download(void* queue, slot source, std::size_t bytes) = 0;
    /// For the copy that was started, if there is one.
    virtual void wait() = 0;
    /// Returns when the data is here, which is sooner than starting and waiting would.
    virtual void download(void* queue, slot source, std::size_t bytes) = 0;
};

class transfers {
public:
    using buffer_maker = std::function<std::unique_ptr<transit_buffer>(void* queue)>;

    /// Buffers are made on first use, by the thread that needs them.
    explicit transfers(buffer_maker make) : make_(std::move(make)) {}

    /// Returns once the source has been read, which is before the data arrives.
    void upload(void* queue, slot target, const void* source, std::size_t bytes);
    void download(void* queue, void* target, slot source, std::size_t bytes);

private:
    /// One thread's buffers: it works on one while the GPU works on the other.
    struct lane {
        std::array<std::unique_ptr<transit_buffer>, 2> buffers;
        std::size_t turn = 0;
    };

    transit_buffer& next_free(lane& own, void* queue);

    /// Calls work(lane, take_piece) on several threads. take_piece() gives an empty piece at the end.
    template <class Work>
    void share_out(std::size_t bytes, const Work& work);

    buffer_maker make_;
    std::array<lane, most_host_threads> lanes_;
    /// A download of one piece has its own buffer, so that it never waits for an upload before it is started.
    std::unique_ptr<transit_buffer> for_one_piece_;
};

} // namespace orime::detail

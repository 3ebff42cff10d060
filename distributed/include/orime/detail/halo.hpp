// Copies of other ranks' points, which are called ghosts: who sends what, and the buffers that it goes through.
#pragma once

#include <orime/graph.hpp>
#include <orime/interop.hpp>
#include <orime/mpi/partition.hpp>

namespace orime::detail {

struct halo_plan {
    /// One message, and its places in the buffer. Its direction is as the receiver sees it.
    struct part {
        int rank;
        int direction;
        index_run places;
    };
    /// Lists the points that are sent, or those that are received. Each has an index for each dimension, which counts
    /// from the first point that the rank stores.
    template <template <class...> class List>
    struct points {
        std::vector<part> parts;
        List<std::int64_t> indices;
        List<std::uint8_t> directions;
    };
    template <class T>
    using on_device = array<T>;
    struct side : points<std::vector> {
        void add(int rank, int direction, std::int64_t count, std::span<const std::int64_t> given);
    };

    /// Collective. Two ranks list the parts that pass between them in the same order.
    halo_plan(const mpi::communicator& ranks, side to_send, side to_receive);

    [[nodiscard]] bool is_empty() const { return sent.parts.empty() && received.parts.empty(); }

    mpi::communicator ranks;
    device target;
    points<on_device> sent, received;
    bool is_direct; ///< MPI reads and writes the device's memory.
};

/// Collective. `ghosts` are the rows that this rank needs of the others, ascending. It stores them in their order,
/// before and after its own.
[[nodiscard]] std::shared_ptr<const halo_plan> plan_ghosts(const mpi::communicator& ranks, const cut_list& cuts,
                                                           std::span<const std::int64_t> ghosts);

void post_halos(const halo_plan& plan, const direction_set& wanted, std::size_t point_bytes, const void* sent,
                void* received, messages& posted);
void wait_for_halos(const halo_plan& plan, messages& posted);

/// Loops fill sent() before start(), and empty received() after finish(). Both calls can be recorded.
template <class T>
class halo_buffers : public std::enable_shared_from_this<halo_buffers<T>> {
public:
    /// Each point of the plan has `width` values.
    halo_buffers(std::shared_ptr<const halo_plan> plan, std::int64_t width)
        : plan_(std::move(plan)), width_(to_bits(width)), lending_(plan_->target),
          sent_(to_bits(plan_->sent.directions.size()) * width_, pinned_allocator<T>(plan_->target)),
          received_(to_bits(plan_->received.directions.size()) * width_, pinned_allocator<T>(plan_->target)),
          region_(plan_->target, create(sent_, aos{}), create(received_, aos{})), posted_(plan_->ranks) {}

    [[nodiscard]] std::span<T> sent() { return sent_; }
    [[nodiscard]] std::span<T> received() { return received_; }

    void start(const direction_set& wanted = ~direction_set()) {
        host_step([self = this->shared_from_this(), wanted] { self->post(wanted); });
    }
    /// The device goes on with what it was given meanwhile.
    void finish() {
        host_step_now([self = this->shared_from_this()] {
            wait_for_halos(*self->plan_, self->posted_);
            if (!self->plan_->is_direct) update_device(self->received_, self->plan_->target);
        });
    }

private:
    void post(const direction_set& wanted) {
        if (plan_->is_direct) {
            const use_device from(sent_, lending_), to(received_, lending_);
            post_halos(*plan_, wanted, width_ * sizeof(T), from.pointer<T>(), to.pointer<T>(), posted_);
        } else {
            update_host(sent_, plan_->target);
            post_halos(*plan_, wanted, width_ * sizeof(T), sent_.data(), received_.data(), posted_);
        }
    }

    std::shared_ptr<const halo_plan> plan_;
    std::size_t width_;
    queue lending_;
    std::vector<T, pinned_allocator<T>> sent_, received_;
    data_region region_;
    messages posted_;
};

} // namespace orime::detail

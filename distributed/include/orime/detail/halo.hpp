// Copies of other ranks' elements, which are called ghosts: who sends what, and the buffers that it goes through.
#pragma once

#include <orime/graph.hpp>
#include <orime/interop.hpp>
#include <orime/mpi/partition.hpp>

namespace orime::detail {

struct halo_plan {
    /// Collective. `ghosts` are the indices that this rank needs of the others, ascending.
    halo_plan(const mpi::communicator& ranks, const cut_list& cuts, std::span<const std::int64_t> ghosts);

    /// Its places in the two buffers.
    struct neighbour {
        int rank;
        index_run sent;
        index_run received;
    };

    mpi::communicator ranks;
    device target;
    std::vector<neighbour> neighbours;
    array<std::int64_t> sent; ///< The elements, counted from this rank's first.
    std::int64_t received;
    std::int64_t below; ///< So many ghosts come before this rank's own elements.
};

/// Whether MPI can read and write this device's memory.
[[nodiscard]] bool mpi_reaches(const device& target);

void post_halos(const halo_plan& plan, std::size_t element_bytes, const void* sent, void* received, messages& posted);

/// Loops fill sent() before start(), and empty received() after finish(). Both calls can be recorded.
template <class T>
class halo_buffers : public std::enable_shared_from_this<halo_buffers<T>> {
public:
    /// Each element of the plan has `width` values.
    halo_buffers(std::shared_ptr<const halo_plan> plan, std::int64_t width)
        : plan_(std::move(plan)), width_(static_cast<std::size_t>(width)), lending_(plan_->target),
          sent_(static_cast<std::size_t>(plan_->sent.size()) * width_, pinned_allocator<T>(plan_->target)),
          received_(static_cast<std::size_t>(plan_->received) * width_, pinned_allocator<T>(plan_->target)),
          region_(plan_->target, create(sent_, aos{}), create(received_, aos{})), posted_(plan_->ranks) {}

    [[nodiscard]] std::span<T> sent() { return sent_; }
    [[nodiscard]] std::span<T> received() { return received_; }

    void start() {
        host_step([self = this->shared_from_this()] { self->post(); });
    }
    /// The device goes on with what it was given meanwhile.
    void finish() {
        host_step_now([self = this->shared_from_this()] {
            self->posted_.wait();
            if (!self->is_direct_) update_device(self->received_, self->plan_->target);
        });
    }

private:
    void post() {
        if (is_direct_) {
            const use_device from(sent_, lending_), to(received_, lending_);
            post_halos(*plan_, width_ * sizeof(T), from.pointer<T>(), to.pointer<T>(), posted_);
        } else {
            update_host(sent_, plan_->target);
            post_halos(*plan_, width_ * sizeof(T), sent_.data(), received_.data(), posted_);
        }
    }

    std::shared_ptr<const halo_plan> plan_;
    std::size_t width_;
    bool is_direct_ = mpi_reaches(plan_->target);
    queue lending_;
    std::vector<T, pinned_allocator<T>> sent_, received_;
    data_region region_;
    messages posted_;
};

} // namespace orime::detail

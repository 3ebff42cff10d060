#include <orime/detail/messages.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

/// MPI counts in ints.
template <class Byte, class Post>
void post_in_pieces(std::span<Byte> bytes, const Post& post) {
    constexpr std::size_t longest = std::size_t{1} << 30;
    for (std::size_t done = 0; done < bytes.size(); done += longest)
        post(bytes.data() + done, static_cast<int>(std::min(longest, bytes.size() - done)));
}

/// The part of one rank's run under `own` that another has under `others`.
template <class Byte>
std::span<Byte> overlap_of(Byte* run, std::size_t element_bytes, const std::int64_t* own, const std::int64_t* others) {
    const std::int64_t first = std::max(own[0], others[0]), last = std::min(own[1], others[1]);
    if (first >= last) return {};
    return {run + static_cast<std::size_t>(first - own[0]) * element_bytes,
            static_cast<std::size_t>(last - first) * element_bytes};
}

} // namespace

void messages::send(std::span<const std::byte> bytes, int rank) {
    post_in_pieces(bytes, [&](const void* data, int size) {
        MPI_Isend(data, size, MPI_BYTE, rank, 0, ranks_, &requests_.emplace_back());
    });
}

void messages::receive(std::span<std::byte> bytes, int rank) {
    post_in_pieces(bytes, [&](void* data, int size) {
        MPI_Irecv(data, size, MPI_BYTE, rank, 0, ranks_, &requests_.emplace_back());
    });
}

void messages::wait() {
    MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE);
    requests_.clear();
}

cut_list all_on_first(const mpi::communicator& ranks, std::int64_t length) {
    cut_list cuts(static_cast<std::size_t>(ranks.size()) + 1, length);
    cuts[0] = 0;
    return cuts;
}

void move_bytes(const mpi::communicator& ranks, const cut_list& from, const cut_list& to, std::size_t element_bytes,
                const void* source, void* target) {
    messages all(ranks);
    for (int other = 0; other < ranks.size(); ++other) {
        all.receive(
            overlap_of(static_cast<std::byte*>(target), element_bytes, to.data() + ranks.rank(), from.data() + other),
            other);
        all.send(overlap_of(static_cast<const std::byte*>(source), element_bytes, from.data() + ranks.rank(),
                            to.data() + other),
                 other);
    }
    all.wait();
}

} // namespace orime::detail

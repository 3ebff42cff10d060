// Messages of any length between ranks, and the collective patterns that are made of them.
#pragma once

#include <orime/mpi/communicator.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orime::detail {

/// Messages under way. Between two ranks they arrive in the order of the calls, and empty ones are not sent.
class messages {
public:
    explicit messages(const mpi::communicator& ranks) : ranks_(ranks.native()) {}

    void send(std::span<const std::byte> bytes, int rank);
    void receive(std::span<std::byte> bytes, int rank);
    void wait();

private:
    MPI_Comm ranks_;
    std::vector<MPI_Request> requests_;
};

/// Where each rank's run of a sequence begins, and then the length of the sequence.
using cut_list = std::vector<std::int64_t>;

/// The cuts with which the first rank has all.
[[nodiscard]] cut_list all_on_first(const mpi::communicator& ranks, std::int64_t length);

void move_bytes(const mpi::communicator& ranks, const cut_list& from, const cut_list& to, std::size_t element_bytes,
                const void* source, void* target);

/// Takes this rank's run under the cuts `from`, and fills in its run under the cuts `to`.
template <class T>
void move_runs(const mpi::communicator& ranks, const cut_list& from, const cut_list& to, const T* source, T* target) {
    move_bytes(ranks, from, to, sizeof(T), source, target);
}

/// Sends a list to each rank, and gives the list that came from each.
template <class T>
[[nodiscard]] std::vector<std::vector<T>> trade(const mpi::communicator& ranks,
                                                const std::vector<std::vector<T>>& sent) {
    std::vector<std::uint64_t> sent_sizes, sizes(sent.size());
    sent_sizes.reserve(sent.size());
    for (const std::vector<T>& list : sent) sent_sizes.push_back(list.size());
    MPI_Alltoall(sent_sizes.data(), 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, ranks.native());
    std::vector<std::vector<T>> received(sent.size());
    messages all(ranks);
    for (std::size_t k = 0; k < sent.size(); ++k) {
        received[k].resize(sizes[k]);
        all.receive(std::as_writable_bytes(std::span(received[k])), static_cast<int>(k));
        all.send(std::as_bytes(std::span(sent[k])), static_cast<int>(k));
    }
    all.wait();
    return received;
}

} // namespace orime::detail

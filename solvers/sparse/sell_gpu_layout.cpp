#include "solvers/sparse/sell_gpu_layout.hpp"

#include "solvers/sparse/rows.hpp"

namespace orime::detail {

sell_gpu_layout::sell_gpu_layout(const sparse_pattern& matrix, int packet_entries)
    : packets_and_rank(matrix.rows()), slice_start((matrix.rows() + slice_height - 1) / slice_height),
      word_slots(packet_entries == 3 && matrix.has_nodes() ? most_nodes_in_slice : slice_height) {
    const auto rank_row = [](auto i, auto entries, auto start, auto packets_and_rank, auto slice_size) {
        const auto length_of = [&](auto row) {
            const auto length = start[row + 1] - start[row];
            return cast<int>(select(length <= sparse_pattern::longest_whole_row, length, 0));
        };
        const auto own = length_of(i);
        const auto first = i & -slice_height;
        auto rank = local(i, 0);
        for (auto other : range(first, min(first + slice_height, packets_and_rank.size())))
            rank += length_of(other) + (other < i) > own;
        const auto packets = (own + entries - 1) / entries;
        packets_and_rank[i] = cast<std::uint16_t>(packets * slice_height + rank);
        when(rank == 0, [&] { slice_size[i / slice_height] = packets * slice_height; });
    };
    matrix.check("rank_rows", matrix.rows())
        .with(packet_entries, matrix.start, packets_and_rank, slice_start)
        .run(unvectorised(rank_row));
    // On the host, because a scan is a long kernel to compile, and there is only one number for 32 rows.
    for (std::int64_t& slice : slice_start.write()) slice = std::exchange(padded_packets, padded_packets + slice);
}

} // namespace orime::detail

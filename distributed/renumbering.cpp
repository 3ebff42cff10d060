#include "distributed/renumbering.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace orime::detail {
namespace {

/// Returns the first byte of a row's items, and their size.
std::pair<std::size_t, std::size_t> extent_of_row(std::int32_t row, std::size_t bytes,
                                                  std::span<const std::int64_t> start) {
    const std::size_t k = to_bits(row);
    return start.empty() ? std::pair(k * bytes, bytes)
                         : std::pair(to_bits(start[k]) * bytes, to_bits(start[k + 1] - start[k]) * bytes);
}

} // namespace

renumbering::renumbering(const mpi::partition& from, std::span<const std::int64_t> numbers, const mpi::partition& to)
    : ranks_(from.ranks()), rows_(to_bits(own_run(to).size())), sent_(to_bits(ranks_.size())) {
    given_rows = own_run(from);
    row_lists places(sent_.size());
    for (std::int32_t row = 0; const std::int64_t number : numbers) {
        const std::size_t owner = owner_of(to.cuts(), number);
        sent_[owner].push_back(row++);
        places[owner].push_back(static_cast<std::int32_t>(number - to.cuts()[owner]));
    }
    received_ = trade(ranks_, places);
    ranks_.agree([&] {
        std::vector<bool> is_taken(rows_);
        for (const std::vector<std::int32_t>& list : received_) {
            for (const std::int32_t place : list) {
                if (is_taken[to_bits(place)])
                    throw input_error(fmt::format("the numbering gives two rows the number {}", to.first() + place));
                is_taken[to_bits(place)] = true;
            }
        }
    });
}

auto renumbering::pack(const row_lists& rows, const void* items, std::size_t bytes, std::span<const std::int64_t> start)
    -> byte_lists {
    byte_lists lists(rows.size());
    for (std::size_t rank = 0; rank < rows.size(); ++rank) {
        for (const std::int32_t row : rows[rank]) {
            const auto [first, size] = extent_of_row(row, bytes, start);
            const std::byte* source = static_cast<const std::byte*>(items) + first;
            lists[rank].insert(lists[rank].end(), source, source + size);
        }
    }
    return lists;
}

void renumbering::unpack(const row_lists& rows, const byte_lists& lists, void* items, std::size_t bytes,
                         std::span<const std::int64_t> start) {
    for (std::size_t rank = 0; rank < rows.size(); ++rank) {
        for (const std::byte* next = lists[rank].data(); const std::int32_t row : rows[rank]) {
            const auto [first, size] = extent_of_row(row, bytes, start);
            std::copy_n(next, size, static_cast<std::byte*>(items) + first);
            next += size;
        }
    }
}

void renumbering::to_solver(const void* given, void* moved, std::size_t row_bytes) const {
    unpack(received_, trade(ranks_, pack(sent_, given, row_bytes, {})), moved, row_bytes, {});
}

void renumbering::to_user(const void* moved, void* given, std::size_t row_bytes) const {
    unpack(sent_, trade(ranks_, pack(received_, moved, row_bytes, {})), given, row_bytes, {});
}

std::vector<std::int64_t> renumbering::moved_starts(std::span<const std::int64_t> start) const {
    std::vector<std::int64_t> lengths(start.size()), moved(rows_ + 1);
    std::adjacent_difference(start.begin(), start.end(), lengths.begin());
    to_solver(lengths.data() + 1, moved.data() + 1, sizeof(std::int64_t));
    std::partial_sum(moved.begin(), moved.end(), moved.begin());
    return moved;
}

void renumber_columns(const mpi::partition& rows, std::span<const std::int64_t> numbers, local_pattern& pattern) {
    const index_run own = own_run(rows);
    const std::vector<std::int64_t> ghosts = boundary(pattern, own).ghosts;
    std::vector<std::vector<std::int64_t>> lists(to_bits(rows.ranks().size()));
    for (const std::int64_t ghost : ghosts) lists[owner_of(rows.cuts(), ghost)].push_back(ghost);
    lists = trade(rows.ranks(), lists);
    for (std::vector<std::int64_t>& asked : lists)
        for (std::int64_t& row : asked) row = numbers[to_bits(row - own.first)];
    std::vector<std::int64_t> of_ghosts;
    for (const std::vector<std::int64_t>& reply : trade(rows.ranks(), lists))
        of_ghosts.insert(of_ghosts.end(), reply.begin(), reply.end());
    for (std::int32_t& column : pattern.column)
        column = static_cast<std::int32_t>(
            own.contains(column) ? numbers[to_bits(column - own.first)]
                                 : of_ghosts[to_bits(std::ranges::lower_bound(ghosts, column) - ghosts.begin())]);
}

} // namespace orime::detail

#include "solvers/sparse/sparse_pattern.hpp"

#include "solvers/sparse/rows.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace orime::detail {
namespace {

/// Calls `use` with a span of signed integers. An unsigned index that turns negative was out of range anyway.
template <class Use>
void with_indices(const index_span& indices, const Use& use) {
    if (indices.width == 4)
        use(std::span(static_cast<const std::int32_t*>(indices.data), indices.size));
    else
        use(std::span(static_cast<const std::int64_t*>(indices.data), indices.size));
}

void check_starts(std::span<const std::int64_t> start, std::size_t columns, std::size_t values) {
    if (start.empty()) throw input_error("row_start is empty; it needs one entry more than there are rows");
    if (start[0] != 0) throw input_error(fmt::format("row_start[0] is {}, but indices start at 0", start[0]));
    if (const auto fall = std::ranges::is_sorted_until(start); fall != start.end())
        throw input_error(
            fmt::format("row_start[{}] is {}, less than the {} before it", fall - start.begin(), *fall, fall[-1]));
    if (const auto entries = static_cast<std::size_t>(start.back()); entries != columns || entries != values)
        throw input_error(
            fmt::format("row_start ends at {}, but there are {} columns and {} values", entries, columns, values));
}

template <class Index>
void check_columns(std::span<const Index> columns, std::int64_t rows) {
    const auto wrong = std::ranges::find_if(columns, [&](Index column) { return column < 0 || column >= rows; });
    if (wrong != columns.end())
        throw input_error(fmt::format("column[{}] is {}, but a matrix of {} rows has columns 0 to {}",
                                      wrong - columns.begin(), *wrong, rows, rows - 1));
}

/// The user's own indices if they have this type, and else a copy in `room`.
template <class Wanted, class Given>
std::span<const Wanted> borrow(std::span<const Given> indices, std::vector<Wanted>& room) {
    if constexpr (std::same_as<Wanted, Given>) {
        return indices;
    } else {
        room.assign(indices.begin(), indices.end());
        return room;
    }
}

} // namespace

sparse_pattern::sparse_pattern(const index_span& starts, const index_span& columns, std::size_t values,
                               const device& target)
    : target_(target) {
    constexpr std::size_t most_rows = std::numeric_limits<std::int32_t>::max();
    if (starts.size > most_rows + 1)
        throw input_error(fmt::format("the matrix has {} rows, and the limit is {}", starts.size - 1, most_rows));
    with_indices(starts, [this](auto indices) { start_ = borrow(indices, own_start_); });
    check_starts(start_, columns.size, values);
    with_indices(columns, [this](auto indices) {
        if (sizeof indices[0] > sizeof column_[0]) check_columns(indices, this->rows()); // Before they lose bits.
        column_ = borrow(indices, own_column_);
    });
    survey();
    if ((findings_ & out_of_range) != 0) check_columns(column_, rows());
}

void sparse_pattern::replace_columns(std::vector<std::int32_t> columns) {
    region_.reset();
    own_column_ = std::move(columns);
    column_ = own_column_;
    survey();
}

void sparse_pattern::survey() {
    const auto survey_row = [](auto i, auto rows, auto start, auto column) {
        const auto length = start[i + 1] - start[i];
        auto findings = local(i, 0);
        auto farthest = local(i, std::int64_t{0});
        auto previous = local(i, std::int64_t{-1});
        auto place_in_run = local(i, 0);
        for (auto k : range(start[i], start[i + 1])) {
            const auto j = cast<std::int64_t>(column[k]);
            findings |= ((j < 0) | (j >= rows)) * out_of_range | (j < previous) * unsorted |
                        (j == previous) * repeated | ((place_in_run > 0) & (j != previous + 1)) * no_triples;
            farthest = max(farthest, abs(j - i));
            previous = j;
            place_in_run = select(place_in_run == 2, 0, place_in_run + 1);
        }
        return std::make_tuple(findings | (place_in_run > 0) * no_triples, farthest, length);
    };
    region_.emplace(target_, copyin(start_), copyin(column_));
    const auto [findings, bandwidth, longest] = device_rows{target_, rows()}
                                                    .with("survey", rows(), start_, column_)
                                                    .reduce(std::tuple(op::bit_or, op::max, op::max), survey_row);
    findings_ = findings.get();
    bandwidth_ = std::max<std::int64_t>(0, bandwidth.get());
    longest_row_ = longest.get();
}

} // namespace orime::detail

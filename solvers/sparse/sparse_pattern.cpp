#include "solvers/sparse/sparse_pattern.hpp"

#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Gives the user's own indices if they have this type, and else converts them into `copy`.
template <class Wanted, class Given>
std::span<const Wanted> borrow(std::span<const Given> indices, std::vector<Wanted>& copy) {
    if constexpr (std::same_as<Wanted, Given>) {
        return indices;
    } else {
        copy.assign(indices.begin(), indices.end());
        return copy;
    }
}

} // namespace

sparse_pattern::sparse_pattern(const index_span& starts, const index_span& columns, std::size_t values,
                               const device& target, bool checks_on_host)
    : target_(target), checks_on_host_(checks_on_host) {
    if (starts.size > 0) check_row_count(starts.size - 1);
    with_indices(starts, [this](auto indices) { start_ = borrow(indices, own_start_); });
    check_starts(start_, columns.size, values);
    with_indices(columns, [this](auto indices) {
        if (sizeof indices[0] > sizeof column_[0])
            check_columns(indices, this->rows()); // Narrowing could hide a fault.
        column_ = borrow(indices, own_column_);
    });
    analyse();
    if ((flags_ & out_of_range) != 0) check_columns(column_, rows());
}

row_loop sparse_pattern::check_rows(std::string_view label) const {
    return device_rows{target_, rows()}.named(label).offload_if(!checks_on_host_);
}

void sparse_pattern::replace_columns(std::vector<std::int32_t> columns) {
    region_.reset();
    own_column_ = std::move(columns);
    column_ = own_column_;
    analyse();
}

void sparse_pattern::analyse() {
    const auto analyse_row = [](auto i, auto rows, auto start, auto column) {
        const auto length = start[i + 1] - start[i];
        auto flags = local(i, 0);
        auto farthest = local(i, std::int64_t{0});
        auto previous = local(i, std::int64_t{-1});
        auto place_in_run = local(i, 0);
        for (auto k : range(start[i], start[i + 1])) {
            const auto j = cast<std::int64_t>(column[k]);
            flags |= ((j < 0) | (j >= rows)) * out_of_range | (j < previous) * unsorted | (j == previous) * repeated |
                     ((place_in_run > 0) & (j != previous + 1)) * no_triples;
            farthest = max(farthest, abs(j - i));
            previous = j;
            place_in_run = select(place_in_run == 2, 0, place_in_run + 1);
        }
        return std::make_tuple(flags | (place_in_run > 0) * no_triples, farthest, length);
    };
    region_.emplace(target_, copyin(start_), copyin(column_));
    const auto [flags, bandwidth, longest] =
        check_rows("survey")
            .with(rows(), start_, column_)
            .reduce(std::tuple(op::bit_or, op::max, op::max), unvectorised(analyse_row));
    flags_ = flags.get();
    bandwidth_ = std::max<std::int64_t>(0, bandwidth.get());
    longest_row_ = longest.get();
}

} // namespace orime::detail

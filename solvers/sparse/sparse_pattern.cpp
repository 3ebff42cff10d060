#include "solvers/sparse/sparse_pattern.hpp"

#include "solvers/sparse/csr_checks.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// An index outside [0, most] becomes -1, so that narrowing cannot hide it.
template <class Index>
array<Index> copy_indices(const sparse_pattern& pattern, const index_span& given, std::int64_t most) {
    array<Index> copy(given.size);
    const operand memory = given.owner ? operand{0, nullptr, given.owner}
                                       : operand{given.size * given.width, const_cast<void*>(given.data)};
    const auto copy_from = [&](const auto& indices) {
        pattern.check("indices", copy.size()).with(most, indices, copy).run([](auto k, auto most, auto from, auto to) {
            to[k] = cast<Index>(select((from[k] >= 0) & (from[k] <= most), from[k], -1));
        });
    };
    if (given.width == 4)
        copy_from(raw_row<const std::int32_t>{memory, copy.size()});
    else
        copy_from(raw_row<const std::int64_t>{memory, copy.size()});
    return copy;
}

/// Finds the fault again on the host, where it can be put into words.
void refuse_indices(const index_span& starts, const index_span& columns, std::int64_t values) {
    with_indices(starts, [&](auto given) {
        check_starts(std::vector<std::int64_t>(given.begin(), given.end()), columns.size, to_bits(values));
    });
    with_indices(columns, [&](auto given) { check_columns(given, static_cast<std::int64_t>(starts.size) - 1); });
}

/// Whether a row of triples, which is well formed and not the first, has the columns of the row before it.
auto repeats_triples(auto i, auto start, auto column) {
    const auto before = start[i - 1], length = start[i + 1] - start[i];
    auto is_same = local(i, (before >= 0) & (before + length == start[i]));
    for (auto triple : range(0, select(is_same, length / 3, 0)))
        is_same &= column[before + 3 * triple] == column[before + length + 3 * triple];
    return is_same;
}

/// Shellsort needs no spare memory, and stays quick on a row of millions. A key is a column and then a place in the
/// row, so equal columns keep their order. Leaves the number of different columns in `length`.
constexpr auto sort_row = [](auto i, auto start, auto column, auto key, auto length) {
    const auto first = start[i], last = start[i + 1];
    for (auto k : range(first, last)) key[k] = cast<std::int64_t>(column[k]) << 32 | (k - first);
    auto gap = last - first;
    repeat_while([&] { return gap > 1; },
                 [&] {
                     gap = gap / 3 | 1;
                     for (auto k : range(first + gap, last)) {
                         const auto moved = +key[k];
                         auto place = local(i, k);
                         repeat_while([&] { return (place - gap >= first) & (key[max(place - gap, first)] > moved); },
                                      [&] {
                                          key[place] = key[place - gap];
                                          place -= gap;
                                      });
                         key[place] = moved;
                     }
                 });
    auto count = local(i, std::int64_t{0});
    for (auto k : range(first, last)) count += (k == first) | (key[k] >> 32 != key[max(k - 1, first)] >> 32);
    length[i] = count;
};

/// Turns each key into the position of its value.
constexpr auto merge_row = [](auto i, auto start, auto column, auto given_start, auto key, auto first_source) {
    auto next = start[i];
    auto previous = local(i, std::int64_t{-1});
    for (auto k : range(given_start[i], given_start[i + 1])) {
        const auto j = key[k] >> 32;
        next += j != previous;
        previous = j;
        column[next - 1] = cast<std::int32_t>(j);
        first_source[next] = k + 1;
        key[k] = given_start[i] + (key[k] & std::int64_t{UINT32_MAX});
    }
};

} // namespace

sparse_pattern::sparse_pattern(const index_span& starts, const index_span& given_columns, std::int64_t values,
                               const device& where, bool checks_on_host)
    : csr_pattern{where, static_cast<std::int64_t>(starts.size) - 1}, checks_on_host_(checks_on_host) {
    if (starts.size > 0) check_row_count(starts.size - 1);
    if (starts.size == 0 || given_columns.size != to_bits(values) || starts.size == 1)
        refuse_indices(starts, given_columns, values);
    start = copy_indices<std::int64_t>(*this, starts, values);
    column = copy_indices<std::int32_t>(*this, given_columns, rows() - 1);
    survey();
    if ((flags_ & malformed) != 0) refuse_indices(starts, given_columns, values);
    if ((flags_ & unordered) != 0) sort_and_merge();
}

row_loop sparse_pattern::check(std::string_view label, std::int64_t count) const {
    return device_rows{target, count}.named(label).offload_if(!checks_on_host_);
}

void sparse_pattern::survey() {
    const auto survey_row = [](auto i, auto start, auto column) {
        const auto first = start[i], last = start[i + 1];
        const auto is_wrong = (first < 0) | (last < first) | ((i == 0) & (first != 0)) |
                              ((i + 2 == start.size()) & (last != column.size()));
        auto flags = local(i, is_wrong * malformed);
        auto farthest = local(i, std::int64_t{0});
        auto previous = local(i, std::int64_t{-1});
        auto place_in_run = local(i, 0);
        for (auto k : range(first, select(is_wrong, first, last))) {
            const auto j = cast<std::int64_t>(column[k]);
            flags |= (j < 0) * malformed | (j <= previous) * unordered |
                     ((place_in_run > 0) & (j != previous + 1)) * no_triples;
            farthest = max(farthest, abs(j - i));
            previous = j;
            place_in_run = select(place_in_run == 2, 0, place_in_run + 1);
        }
        flags |= (place_in_run > 0) * no_triples;
        when((flags == 0) & (i % 3 != 0), [&] { flags = select(repeats_triples(i, start, column), 0, int{no_nodes}); });
        return std::make_tuple(flags, farthest, last - first);
    };
    const auto [flags, bandwidth, longest] =
        check("survey", rows())
            .with(start, column)
            .reduce(std::tuple(op::bit_or, op::max, op::max), unvectorised(survey_row));
    flags_ = flags.get();
    bandwidth_ = std::max<std::int64_t>(0, bandwidth.get());
    longest_row_ = std::max<std::int64_t>(0, longest.get());
}

void sparse_pattern::sort_and_merge() {
    array<std::int64_t> key(entries());
    array<std::int64_t> length(start.size());
    check("sort_rows", rows()).with(start, column, key, length).run(unvectorised(sort_row));
    const array<std::int64_t> given_start = std::exchange(start, std::move(length));
    allocate_rows();
    array<std::int64_t> first_source(entries() + 1);
    check("merge_rows", rows()).with(start, column, given_start, key, first_source).run(unvectorised(merge_row));
    sources_.emplace(entry_sources{std::move(first_source), std::move(key)});
    survey();
}

} // namespace orime::detail

// Binary search inside a kernel.
#pragma once

#include <orime/control.hpp>
#include <orime/math.hpp>

namespace orime::detail {

/// As std::lower_bound, over values[first] to values[last - 1].
auto lower_bound_index(auto values, auto first, auto last, auto wanted) {
    auto low = local(wanted, cast<std::int64_t>(first));
    auto high = local(wanted, cast<std::int64_t>(last));
    repeat_while([&] { return low < high; },
                 [&] {
                     const auto middle = (low + high) >> 1;
                     const auto below = values[middle] < wanted;
                     low = select(below, middle + 1, low);
                     high = select(below, high, middle);
                 });
    return low;
}

/// Returns the position of `wanted` among values[first] to values[last - 1], which ascend, or -1. The number of steps
/// depends on the length alone, so a GPU's lanes stay together.
auto find_index(auto values, auto first, auto last, auto wanted) {
    const auto base = cast<std::int64_t>(first);
    auto place = local(wanted, 0);
    auto length = local(wanted, cast<int>(last - first));
    repeat_while([&] { return length > 1; },
                 [&] {
                     const auto half = length >> 1;
                     place += select(values[base + (place + half)] <= wanted, half, 0);
                     length -= half;
                 });
    return select(length > 0, [&] { return select(values[base + place] == wanted, base + place, -1); }, -1);
}

/// Returns the position of the transpose of entry k, which lies in row i, or -1 if that is not stored.
/// `last_place` carries, from one call for a row to the next, how far into its own row the mirror was.
auto find_mirror(auto i, auto k, auto start, auto column, auto& last_place) {
    const auto j = cast<std::int64_t>(column[k]);
    const auto end = start[j + 1];
    // In a regular pattern the mirror is as far from the end of its row as the entry is from the start.
    auto mirror = max(end - 1 - (k - start[i]), 0);
    const auto is_wrong = [&] { return (mirror < start[j]) | (column[mirror] != i); };
    when(is_wrong(), [&] {
        // The rows of a node with several unknowns have the same columns.
        mirror = max(min(start[j] + last_place, end - 1), 0);
        when(is_wrong(), [&] { mirror = find_index(column, start[j], end, i); });
    });
    last_place = mirror - start[j];
    return mirror;
}

} // namespace orime::detail

// Each row's columns are counted, and then listed. A CPU's thread marks them in an array as long as a row. A GPU's
// lanes put them in a hash table for each row, whose order depends on their timing until the row is sorted.
#include "solvers/multigrid/pattern_product.hpp"

#include <orime/atomic.hpp>

namespace orime::detail {
namespace {

constexpr int warp_shift = 5;

constexpr auto products_in_row = [](auto i, auto a_start, auto a_column, auto b_start) {
    auto count = local(i, std::int64_t{0});
    for (auto k : range(a_start[i], a_start[i + 1])) count += b_start[a_column[k] + 1] - b_start[a_column[k]];
    return count;
};

/// The first call leaves the rows' lengths in `start`.
template <bool Lists>
constexpr auto mark_columns = [](auto part, auto parts, auto a_start, auto a_column, auto b_start, auto b_column,
                                 auto marks, auto start, auto column) {
    const auto own = part * (marks.size() / parts);
    for (auto i : rows_of_part(part, parts, a_start.size() - 1)) {
        const auto mark = cast<std::int32_t>(Lists ? -1 - i : 1 + i);
        auto next = local(i, std::int64_t{0});
        if constexpr (Lists) next = start[i];
        const auto end = Lists ? +start[i + 1] : next;
        for (auto k : range(a_start[i], a_start[i + 1])) {
            // A processor cannot predict where a short row ends, so the terms come in fours, and the last may repeat.
            const auto last = b_start[a_column[k] + 1] - 1;
            for (auto first : range(b_start[a_column[k]], last + 1, 4)) {
                const auto at = [&](int term) { return cast<std::int64_t>(b_column[min(first + term, last)]); };
                for (const auto& j : std::array{at(0), at(1), at(2), at(3)}) {
                    // For the same reason it stores each column, and the next new one overwrites an old one.
                    if constexpr (Lists) when(next < end, [&] { column[next] = cast<std::int32_t>(j); });
                    next += marks[own + j] != mark;
                    marks[own + j] = mark;
                }
            }
        }
        if constexpr (!Lists) start[i] = next;
    }
};

/// A slot holds a column plus one. A lane that finds the table full gives up, since the row is then too long.
constexpr auto insert_columns = [](auto item, auto shift, auto a_start, auto a_column, auto b_start, auto b_column,
                                   auto table_start, auto table, auto length) {
    const auto i = item >> shift;
    const auto first = table_start[i];
    const auto slots = table_start[i + 1] - first;
    auto added = local(i, std::int64_t{0});
    auto probes = local(i, std::int64_t{0});
    for (auto k : share_of_lane(item, shift, a_start[i], a_start[i + 1])) {
        for (auto term : range(b_start[a_column[k]], b_start[a_column[k] + 1])) {
            const auto key = b_column[term] + 1;
            auto slot = cast<std::int64_t>(cast<std::uint32_t>(key) * 0x9E3779B1U) * slots >> 32;
            auto is_missing = local(i, true);
            repeat_while([&] { return is_missing & (probes < slots); },
                         [&] {
                             const auto found = atomic_compare_exchange(table[first + slot], 0, key);
                             added += found == 0;
                             is_missing = (found != 0) & (found != key);
                             probes = select(is_missing, probes + 1, 0);
                             slot = select(slot + 1 == slots, 0, slot + 1);
                         });
        }
    }
    when(added > 0, [&] { atomic_add(length[i], added); });
};

constexpr auto list_table = [](auto item, auto shift, auto table_start, auto table, auto start, auto listed,
                               auto column) {
    const auto i = item >> shift;
    const auto own_slots = [&] { return share_of_lane(item, shift, table_start[i], table_start[i + 1]); };
    auto count = local(i, 0);
    for (auto slot : own_slots()) count += table[slot] != 0;
    when((count > 0) & (start[i + 1] > start[i]), [&] {
        auto next = start[i] + atomic_fetch_add(listed[i], count);
        for (auto slot : own_slots()) when(table[slot] != 0, [&] { column[next++] = table[slot] - 1; });
    });
};

/// Rows are short, so counting the smaller columns beats a sort that branches.
constexpr auto place_by_rank = [](auto item, auto shift, auto start, auto column, auto sorted) {
    const auto first = start[item >> shift], last = start[(item >> shift) + 1];
    for (auto k : share_of_lane(item, shift, first, last)) {
        const auto own = +column[k];
        auto rank = local(k, 0);
        for (auto other : range(first, last)) rank += column[other] < own;
        sorted[first + rank] = own;
    }
};

/// Returns whether any row was too long.
bool allocate_short_rows(csr_pattern& c, std::int64_t longest_row) {
    const scalar<bool> has_long_rows = device_rows{c.target, c.rows()}
                                           .with("multigrid_cut", longest_row, c.start)
                                           .reduce(op::logical_or, unvectorised([](auto i, auto most, auto length) {
                                                       const auto is_long = length[i] > most;
                                                       length[i] = select(is_long, 0, length[i]);
                                                       return is_long;
                                                   }));
    c.allocate_rows();
    return has_long_rows.get();
}

bool list_by_marks(const csr_pattern& a, const csr_pattern& b, csr_pattern& c, std::int64_t longest_row) {
    const std::int64_t parts = c.target.properties().compute_units;
    array<std::int32_t> marks(parts * c.columns);
    const auto over_parts = [&] {
        return device_rows{c.target, parts}
            .with("multigrid_marks", parts, a.start, a.column, b.start, b.column, marks, c.start, c.column)
            .vector_length(1);
    };
    over_parts().run(unvectorised(mark_columns<false>));
    const bool has_lost_rows = allocate_short_rows(c, longest_row);
    over_parts().run(unvectorised(mark_columns<true>));
    return has_lost_rows;
}

bool list_by_tables(const csr_pattern& a, const csr_pattern& b, csr_pattern& c, std::int64_t longest_row) {
    csr_pattern tables{c.target, 0, array<std::int64_t>(c.start.size())};
    a.each_row("multigrid_slots")
        .with(b.start, std::min(c.columns, longest_row) * 2, tables.start)
        .run(unvectorised([](auto i, auto a_start, auto a_column, auto b_start, auto most, auto slots) {
            slots[i] = min(products_in_row(i, a_start, a_column, b_start), min(most, INT32_MAX));
        }));
    tables.allocate_rows();
    const lanes_in_rows lanes(a, a.entries() / 2, warp_shift);
    lanes.named("multigrid_insert")
        .with(a.start, a.column, b.start, b.column, std::as_const(tables.start), tables.column, c.start)
        .run(unvectorised(insert_columns));
    const bool has_lost_rows = allocate_short_rows(c, longest_row);
    array<std::int32_t> listed(c.rows());
    lanes.named("multigrid_list")
        .with(std::as_const(tables.start), std::as_const(tables.column), std::as_const(c.start), listed, c.column)
        .run(unvectorised(list_table));
    return has_lost_rows;
}

} // namespace

std::int64_t count_products(const csr_pattern& a, const csr_pattern& b) {
    return a.each_row("multigrid_work").with(b.start).sum(unvectorised(products_in_row)).get();
}

product_pattern multiply_patterns(const csr_pattern& a, const csr_pattern& b, device_kind style,
                                  const product_options& options) {
    const bool on_cpu = style == device_kind::cpu;
    csr_pattern c{a.target, b.columns, array<std::int64_t>(a.start.size())};
    const bool has_lost_rows = (on_cpu ? list_by_marks : list_by_tables)(a, b, c, options.longest_row);
    if (!on_cpu || !options.is_factor_only) {
        array<std::int32_t> sorted(c.entries());
        lanes_in_rows(c, c.entries(), on_cpu ? 0 : warp_shift)
            .named("multigrid_sort")
            .with(std::as_const(c.start), std::as_const(c.column), sorted)
            .run(place_by_rank);
        c.column = std::move(sorted);
    }
    return {std::make_shared<const csr_pattern>(std::move(c)), has_lost_rows};
}

} // namespace orime::detail

#include "solvers/sparse/sell_cpu_layout.hpp"

#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

constexpr int window = sell_cpu_layout::window;

/// Sorts stably, with the longest row first. Counting the rows that come before each is a vector loop.
array<std::uint8_t> sort_windows(const array<std::int64_t>& start, const device_rows& rows) {
    array<std::int32_t> key(rows.count);
    rows.with("packet_keys", start, key).run([](auto i, auto start, auto key) {
        key[i] = cast<std::int32_t>((start[i] - start[i + 1]) * window + i % window);
    });
    array<std::uint8_t> row_in_window(rows.count);
    rows.with("packet_order", key, row_in_window).run([](auto i, auto key, auto row_in_window) {
        const auto first = window_of(i);
        auto rank = local(i, 0);
        for (auto other : range(first, min(first + window, key.size()))) rank += key[other] < key[i];
        row_in_window[first + rank] = cast<std::uint8_t>(i - first);
    });
    return row_in_window;
}

constexpr auto count_steps = [](auto chunk, auto start, auto row_in_window) {
    const auto of_first_row = [&] {
        const auto row = row_at_position(chunk * chunk_height, row_in_window);
        return start[row + 1] - start[row];
    };
    return select(chunk * chunk_height < row_in_window.size(), of_first_row, 0);
};

} // namespace

sell_cpu_layout::sell_cpu_layout(const csr_pattern& pattern)
    : row_in_window(sort_windows(pattern.start, {pattern.target, pattern.rows()})),
      first_step((row_in_window.size() + chunk_height - 1) / chunk_height + 1),
      steps(device_rows{pattern.target, first_step.size()}
                .with("packet_steps", pattern.start, row_in_window)
                .exclusive_scan(first_step, unvectorised(count_steps))
                .get()) {}

// It needs no sorting: a sorted chunk's rows are no shorter than the next chunk's longest.
std::int64_t most_padding(const csr_pattern& pattern) {
    const auto spread_in_window = [](auto which, auto start) {
        const auto first = which * window;
        auto shortest = start[first + 1] - start[first];
        auto longest = shortest;
        for (auto row : range(first, min(first + window, start.size() - 1))) {
            shortest = min(shortest, start[row + 1] - start[row]);
            longest = max(longest, start[row + 1] - start[row]);
        }
        return longest - shortest;
    };
    return (chunk_height - 1) * device_rows{pattern.target, (pattern.rows() + window - 1) / window}
                                    .with("packet_padding", pattern.start)
                                    .sum(unvectorised(spread_in_window))
                                    .get();
}

} // namespace orime::detail

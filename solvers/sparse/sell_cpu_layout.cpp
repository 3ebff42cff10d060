#include "solvers/sparse/sell_cpu_layout.hpp"

#include "solvers/sparse/rows.hpp"

namespace orime::detail {
namespace {

constexpr int window = sell_cpu_layout::window;

/// Sorts stably, with the longest row first. Counting the rows that come before each is a vector loop.
array<std::uint8_t> sort_windows(std::span<const std::int64_t> start, const device_rows& rows) {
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
        const auto row = row_of(chunk * chunk_height, row_in_window);
        return start[row + 1] - start[row];
    };
    return select(chunk * chunk_height < row_in_window.size(), of_first_row, 0);
};

} // namespace

sell_cpu_layout::sell_cpu_layout(std::span<const std::int64_t> start, const device& target)
    : row_in_window(sort_windows(start, {target, std::ssize(start) - 1})),
      first_step((row_in_window.size() + chunk_height - 1) / chunk_height + 1),
      steps(loop(first_step.size())
                .named("packet_steps")
                .on(target)
                .with(start, row_in_window)
                .exclusive_scan(first_step, count_steps)
                .get()) {}

} // namespace orime::detail

// Counts in shared memory where the bins fit there, and otherwise with atomics on the counts themselves.
#include "algorithms/limits.hpp"

#include <orime/algorithm.hpp>
#include <orime/atomic.hpp>

#include <cmath>

namespace orime::detail {
namespace {

constexpr std::int64_t shared_bins = 4096;
constexpr std::int64_t counting_lanes = 256;
constexpr std::int64_t counted_per_gang = 128 * counting_lanes;

constexpr auto count_in_gang = [](auto gang, auto part, auto bins, auto counts) {
    auto own = shared<std::uint32_t, shared_bins>(gang);
    const auto last = min((part + 1) * counted_per_gang, bins.size());
    for (auto first : range(part * counted_per_gang, last, counting_lanes))
        gang.each([&](auto lane) {
            const auto bin = cast<std::uint32_t>(bins[min(first + lane, last - 1)]);
            when((first + lane < last) & (bin < counts.size()), [&] { atomic_add(own[bin], 1U); });
        });
    gang.each([&](auto lane) {
        for (auto bin : range(lane, counts.size(), counting_lanes))
            when(own[bin] > 0U, [&] { atomic_add(counts[bin], own[bin]); });
    });
};

} // namespace

array<std::int64_t> count_bins(const site& where, const raw_row<const std::int32_t>& bins, std::int64_t count) {
    require_fewer_than_two_to_the(31, "histogram", "bins", count);
    array<std::int64_t> counts(count);
    if (count <= shared_bins)
        loop_at(where, (bins.size() + counted_per_gang - 1) / counted_per_gang, "histogram")
            .gangs<counting_lanes>()
            .with(bins, counts)
            .run(unvectorised(count_in_gang));
    else
        loop_at(where, bins.size(), "histogram")
            .with(bins, counts)
            .run(unvectorised([](auto i, auto bins, auto counts) {
                when((bins[i] >= 0) & (bins[i] < counts.size()), [&] { atomic_add(counts[bins[i]], 1); });
            }));
    return counts;
}

template <std::floating_point T>
array<std::int32_t> find_bins(const site& where, const raw_row<const T>& values, T low, T high, std::int64_t count) {
    if (!(low < high) || !std::isfinite(high - low))
        throw input_error(
            fmt::format("orime::histogram: the bins go from {} to {}, and need a finite, positive width", low, high));
    array<std::int32_t> bins(values.size());
    loop_at(where, values.size(), "bins")
        .with(values, low, high, count, bins)
        .run(unvectorised([](auto i, auto values, auto low, auto high, auto count, auto bins) {
            const auto x = values[i];
            // The quotient can put a value that lies on an edge into the bin beside it, so the edges decide.
            const auto edge = [&](auto k) { return cast<T>(k) * ((high - low) / cast<T>(count)) + low; };
            const auto near = clamp(cast<std::int64_t>((x - low) / (high - low) * cast<T>(count)), std::int64_t{0},
                                    max(count - 1, std::int64_t{0}));
            const auto bin = near - (x < edge(near)) + ((near + 1 < count) & (x >= edge(near + 1)));
            bins[i] = cast<std::int32_t>(select((x >= low) & (x <= high), bin, std::int64_t{-1}));
        }));
    return bins;
}

template array<std::int32_t> find_bins(const site&, const raw_row<const float>&, float, float, std::int64_t);
template array<std::int32_t> find_bins(const site&, const raw_row<const double>&, double, double, std::int64_t);

} // namespace orime::detail

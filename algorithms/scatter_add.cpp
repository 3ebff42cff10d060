// Integers add alike in any order, so floating-point values are summed in fixed point. A first pass finds the largest
// exponent that each target receives. A second adds each value, scaled by that, as two halves of 32 bits. Each half has
// a word of 64 bits, so no carry is needed for 2^31 values.
#include "algorithms/limits.hpp"

#include <orime/algorithm.hpp>
#include <orime/atomic.hpp>

#include <limits>

namespace orime::detail {
namespace {

template <std::floating_point T>
struct fixed_point {
    using word = unsigned_like<T>;
    static constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
    static constexpr int special = 2 * std::numeric_limits<T>::max_exponent - 1; ///< The exponent of infinity and NaN.
    static constexpr int point = 62; ///< The leading bit of a target's largest value is here.

    /// Returns the biased exponent. That of zero and the denormals is 1.
    static auto exponent_of(const auto& value) {
        return max(cast<int>(bit_cast<word>(value) >> fraction_bits) & special, 1);
    }

    /// If a target receives a value that is not finite, its halves count the infinities of each sign. NaN is both.
    static auto from_value(const auto& value, const auto& top) {
        const auto bits = bit_cast<word>(abs(value));
        const auto exponent = exponent_of(value);
        const auto mantissa = cast<std::int64_t>(bits - (cast<word>(exponent - 1) << fraction_bits));
        const auto magnitude = mantissa << (point - fraction_bits) >> min(cast<unsigned>(top - exponent), 63U);
        constexpr T most = std::numeric_limits<T>::max();
        const auto infinities = (cast<std::int64_t>(!(value <= most)) << 32) + cast<std::int64_t>(!(value >= -most));
        return select(top == special, infinities, select(value < T{0}, -magnitude, magnitude));
    }

    static auto to_value(const auto& high, const auto& low, const auto& top) {
        // The magnitude is converted, because the halves of a small negative sum would cancel.
        const auto is_negative = high + (low >> 32) < 0;
        const auto own_low = select(is_negative, -low, low);
        const auto own_high = select(is_negative, -high, high) + (own_low >> 32);
        const auto magnitude = (cast<T>(own_high) * T{0x1p32} + cast<T>(own_low & UINT32_MAX)) * T{0x1p-62} *
                               bit_cast<T>(cast<word>(top) << fraction_bits);
        constexpr T infinity = std::numeric_limits<T>::infinity();
        return select(top == special, select(high > 0, infinity, T{0}) - select(low > 0, infinity, T{0}),
                      select(is_negative, -magnitude, magnitude));
    }
};

constexpr auto is_inside = [](const auto& index, const auto& targets) { return (index >= 0) & (index < targets); };

/// `stray` holds how far from the end the first index out of range is, or 0. It keeps the targets from changing.
void note_stray(const auto& k, const auto& indices, const auto& stray) {
    atomic_max(stray[0], cast<int>(indices.size() - k));
}

void refuse_stray(const array<int>& stray, std::int64_t indices, std::int64_t targets) {
    if (stray[0] > 0)
        throw input_error(fmt::format("orime::scatter_add: indices[{}] is out of range: there are {} targets",
                                      indices - stray[0], targets));
}

template <std::floating_point T>
void add_in_fixed_point(const site& where, const raw_row<T>& targets, const raw_row<const std::int32_t>& indices,
                        const raw_row<const T>& values, array<int>& stray) {
    using fixed = fixed_point<T>;
    array<std::int32_t> top(targets.size());
    const auto find_exponent = [](auto k, auto indices, auto values, auto top, auto stray) {
        const auto exponent = fixed::exponent_of(values[k]);
        when(
            is_inside(indices[k], top.size()), [&] { atomic_max(top[indices[k]], exponent); },
            [&] { note_stray(k, indices, stray); });
    };
    loop_at(where, values.size(), "scatter_exponents")
        .with(indices, values, top, stray)
        .run(unvectorised(find_exponent));
    if (targets.size() == 0) return;

    // On a GPU, neighbouring lanes add the two halves, so that one request to memory serves both.
    const int pairs_lanes = device_at(where).kind() == device_kind::gpu ? 1 : 0;
    array<std::int64_t> halves(2 * targets.size());
    const auto add_halves = [](auto lane, auto pairs_lanes, auto indices, auto values, auto top, auto halves) {
        const auto k = lane >> pairs_lanes;
        const auto target =
            cast<std::int64_t>(min(cast<std::uint32_t>(indices[k]), cast<std::uint32_t>(top.size() - 1)));
        const auto both = fixed::from_value(values[k], top[target]);
        const auto half = lane & pairs_lanes;
        atomic_add(halves[2 * target + half], select(half == 0, both >> 32, both & UINT32_MAX));
        when(pairs_lanes == 0, [&] { atomic_add(halves[2 * target + 1], both & UINT32_MAX); });
    };
    loop_at(where, values.size() << pairs_lanes, "scatter_add")
        .with(pairs_lanes, indices, values, std::as_const(top), halves)
        .run(unvectorised(add_halves));

    loop_at(where, targets.size(), "scatter_sums")
        .with(std::as_const(top), std::as_const(halves), std::as_const(stray), targets)
        .run(unvectorised([](auto k, auto top, auto halves, auto stray, auto targets) {
            when((top[k] > 0) & (stray[0] == 0),
                 [&] { targets[k] += fixed::to_value(halves[2 * k], halves[2 * k + 1], top[k]); });
        }));
}

template <std::integral T>
void add_integers(const site& where, const raw_row<T>& targets, const raw_row<const std::int32_t>& indices,
                  const raw_row<const T>& values, array<int>& stray) {
    const row_loop each = loop_at(where, values.size(), "scatter_add");
    each.with(indices, targets.size(), stray).run(unvectorised([](auto k, auto indices, auto targets, auto stray) {
        when(!is_inside(indices[k], targets), [&] { note_stray(k, indices, stray); });
    }));
    each.with(indices, values, std::as_const(stray), targets)
        .run(unvectorised([](auto k, auto indices, auto values, auto stray, auto targets) {
            when(stray[0] == 0, [&] { atomic_add(targets[indices[k]], values[k]); });
        }));
}

} // namespace

template <scan_number T>
void scatter_add_row(const site& where, const raw_row<T>& targets, const raw_row<const std::int32_t>& indices,
                     const raw_row<const T>& values) {
    require_fewer_than_two_to_the(31, "scatter_add", "targets", targets.size());
    require_fewer_than_two_to_the(31, "scatter_add", "values", values.size());
    if (share_memory(targets.data, values.data) || share_memory(targets.data, indices.data))
        throw input_error("orime::scatter_add: the targets share memory with the values or the indices");
    array<int> stray(1);
    if constexpr (std::floating_point<T>)
        add_in_fixed_point(where, targets, indices, values, stray);
    else
        add_integers(where, targets, indices, values, stray);
    refuse_stray(stray, indices.size(), targets.size());
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ORIME_INSTANTIATE(T)                                                                                           \
    template void scatter_add_row(const site&, const raw_row<T>&, const raw_row<const std::int32_t>&,                  \
                                  const raw_row<const T>&);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(float)
ORIME_INSTANTIATE(double)
ORIME_INSTANTIATE(std::uint32_t)
ORIME_INSTANTIATE(std::uint64_t)
#undef ORIME_INSTANTIATE

} // namespace orime::detail

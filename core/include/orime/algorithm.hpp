/// \file
/// Algorithms on whole arrays: selecting, running sums, histograms, and sums into scattered places.
///
/// Each takes arrays or subviews with one dimension, or contiguous ranges, and gives the same bits on every device. A
/// function of an element is written as a kernel is: it is traced if its parameter is `auto`. The optional `where` is
/// an orime::device or an orime::queue. They make arrays of their own, so they cannot be recorded in a graph.
#pragma once

#include <orime/detail/sequences.hpp>

namespace orime {
namespace detail {

/// Returns the positions of the flags that are set. Throws input_error if there are more than `room`.
array<std::uint32_t> positions_of_set(const site& where, const array<bool>& flags, std::int64_t room);

/// Returns how many of `bins` have each value below `count`.
array<std::int64_t> count_bins(const site& where, const raw_row<const std::int32_t>& bins, std::int64_t count);
/// Returns the bins of equal width into which the values fall, or -1 for those outside.
template <std::floating_point T>
array<std::int32_t> find_bins(const site& where, const raw_row<const T>& values, T low, T high, std::int64_t count);

/// The library has these for 32- and 64-bit numbers.
template <scan_number T>
void scan_row(const site& where, const raw_row<const T>& values, const raw_row<T>& sums);
template <scan_number T>
void scatter_add_row(const site& where, const raw_row<T>& targets, const raw_row<const std::int32_t>& indices,
                     const raw_row<const T>& values);

/// `long long` is another type than `long`, and the library has only one of them.
template <scan_number T>
using library_number = std::conditional_t<std::floating_point<T>, T, unsigned_like<T>>;

/// An index too large for 32 bits must stay out of range.
template <class Function>
struct narrow_index {
    ORIME_INLINE auto operator()(const auto& item) const { return narrowed(inlined_call(Function{}, item)); }
    ORIME_INLINE static auto narrowed(const auto& index) {
        static_assert(kernel_integer<decltype(index)>, "a bin or an index is an integer");
        return orime::clamp(cast<std::int64_t>(index), std::int64_t{-1}, std::int64_t{INT32_MAX});
    }
};

template <class Sequence, class Use>
void with_indices_of(const site& where, Sequence& indices, source_line source, const Use& use) {
    if constexpr (row_of<Sequence, std::int32_t>) {
        use(raw_row_of<const std::int32_t>(indices));
    } else {
        const auto copy = mapped<std::int32_t>(where, "indices", indices, source, narrow_index<same_item>{});
        use(raw_row_of<const std::int32_t>(copy));
    }
}

struct store_count {
    static constexpr bool is_unvectorised = true;
    ORIME_INLINE auto operator()(auto k, auto found, auto counts) const {
        counts[k] = cast<value_t<decltype(counts[k])>>(found[k]);
        return found[k];
    }
};

template <class Counts>
scalar<std::int64_t> fill_histogram(const site& where, const raw_row<const std::int32_t>& bins, Counts& counts,
                                    source_line source) {
    static_assert(scan_number<item_in<Counts>>, "a histogram counts in numbers of 32 or 64 bits");
    const array<std::int64_t> found = count_bins(where, bins, length_of(counts));
    return loop_at(where, found.size(), "histogram").with(found, counts).sum(store_count{}, source);
}

} // namespace detail

/// Copies the items for which `keep` returns true to the start of `out`, in their order, and returns their number. The
/// rest of `out` is not changed. `out` may be `items` itself. The call waits for the device.
/// \code
/// const std::int64_t positive = orime::copy_if(x, y, [](auto value) { return value > 0; });
/// \endcode
/// \throws input_error, before `out` is changed, if it is too short, or if there are 2^32 items or more.
template <detail::sequence_of_items Items, detail::writable_sequence Out, detail::function_of_items<Items> Predicate>
    requires std::same_as<detail::item_in<Items>, detail::item_in<Out>>
std::int64_t copy_if(Items&& items, Out&& out, const Predicate& keep, const detail::site& where = {},
                     detail::source_line source = detail::source_line()) {
    const array<std::uint32_t> kept = detail::positions_of_set(
        where, detail::mapped<bool>(where, "copy_if", items, source, keep), detail::length_of(out));
    detail::gather(where, "copy_if", items, kept, out, source);
    return kept.size();
}

/// Sets `sums[k]` to the sum of `values[0]` to `values[k]`, in the order of loop_builder::inclusive_scan(). The
/// elements are numbers of 32 or 64 bits, or records of those, which are summed field by field. `sums` may be `values`
/// itself.
/// \throws input_error if the two differ in length.
template <detail::sequence_of_items Values, detail::writable_sequence Sums>
void inclusive_scan(Values&& values, Sums&& sums, const detail::site& where = {},
                    detail::source_line source = detail::source_line()) {
    using namespace detail;
    require_same_length("inclusive_scan", "values", length_of(values), "sums", length_of(sums));
    for_each_field(where, "inclusive_scan", values, sums, source,
                   [&]<class T>(const raw_row<const T>& from, const raw_row<T>& to) {
                       static_assert(scan_number<T>, "a scan adds numbers of 32 or 64 bits");
                       using type = library_number<T>;
                       scan_row<type>(where, from.template as<const type>(), to.template as<type>());
                   });
}

/// Sets `counts[k]` to the number of items for which `bin_of` returns the integer k. Other items are not counted.
/// \returns The number of items that were counted.
/// \throws input_error if there are 2^31 bins or more.
template <detail::sequence_of_items Items, detail::writable_sequence Counts, detail::function_of_items<Items> Bin>
scalar<std::int64_t> histogram(Items&& items, Counts&& counts, const Bin& bin_of, const detail::site& where = {},
                               detail::source_line source = detail::source_line()) {
    using namespace detail;
    const array<std::int32_t> bins = [&] {
        if constexpr (ordinary_kernel<Bin>)
            return mapped<std::int32_t>(where, "bins", items, source, [&](const item_in<Items>& item) {
                return narrow_index<Bin>::narrowed(bin_of(item));
            });
        else if constexpr (captures_nothing<Bin>())
            return mapped<std::int32_t>(where, "bins", items, source, narrow_index<Bin>{});
    }();
    return fill_histogram(where, raw_row_of<const std::int32_t>(bins), counts, source);
}

/// Counts integers in the same way, each in the bin of its own value.
template <detail::sequence_of_items Items, detail::writable_sequence Counts>
    requires detail::integer<detail::item_in<Items>>
scalar<std::int64_t> histogram(Items&& items, Counts&& counts, const detail::site& where = {},
                               detail::source_line source = detail::source_line()) {
    scalar<std::int64_t> counted;
    detail::with_indices_of(where, items, source,
                            [&](const auto& bins) { counted = detail::fill_histogram(where, bins, counts, source); });
    return counted;
}

/// Counts floating-point numbers in bins of equal width from `low` to `high`. The last bin includes `high`.
/// \throws input_error unless `low` is less than `high`, and their difference is finite.
template <detail::sequence_of_items Values, detail::writable_sequence Counts>
    requires std::floating_point<detail::item_in<Values>>
scalar<std::int64_t> histogram(Values&& values, Counts&& counts, detail::item_in<Values> low,
                               detail::item_in<Values> high, const detail::site& where = {},
                               detail::source_line source = detail::source_line()) {
    using namespace detail;
    array<std::int32_t> bins;
    with_row<item_in<Values>>(where, "bins", values, source,
                              [&](const auto& row) { bins = find_bins(where, row, low, high, length_of(counts)); });
    return fill_histogram(where, raw_row_of<const std::int32_t>(bins), counts, source);
}

/// Adds `values[k]` to `targets[indices[k]]` for every k. Unlike with atomics, the result does not depend on the order
/// in which the values arrive, nor on their order in the arrays. The call waits for the device once.
///
/// The elements are numbers of 32 or 64 bits, or records of those, which are added field by field. Floating-point
/// values are summed in fixed point, to within 2^-62 of the largest value for the same target, and the sum is then
/// added.
/// \throws input_error, before `targets` is changed, if an index is out of range, if `indices` and `values` differ in
/// length, or if an array has 2^31 elements or more.
template <detail::writable_sequence Targets, detail::sequence_of_items Indices, detail::sequence_of_items Values>
    requires detail::integer<detail::item_in<Indices>>
void scatter_add(Targets&& targets, Indices&& indices, Values&& values, const detail::site& where = {},
                 detail::source_line source = detail::source_line()) {
    using namespace detail;
    require_same_length("scatter_add", "indices", length_of(indices), "values", length_of(values));
    with_indices_of(where, indices, source, [&](const raw_row<const std::int32_t>& places) {
        for_each_field(where, "scatter_add", values, targets, source,
                       [&]<class T>(const raw_row<const T>& from, const raw_row<T>& to) {
                           static_assert(scan_number<T>, "scatter_add adds numbers of 32 or 64 bits");
                           using type = library_number<T>;
                           scatter_add_row<type>(where, to.template as<type>(), places, from.template as<const type>());
                       });
    });
}

} // namespace orime

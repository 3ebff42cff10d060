/// \file
/// Small arrays inside a kernel: one for each iteration to work in, or a constant table.
#pragma once

#include <orime/detail/internal_array.hpp>
#include <orime/math.hpp>

#include <span>

namespace orime {
namespace detail {

inline constexpr std::size_t max_local_bytes = 8 << 10;

/// Numbers are kept as their bits, because a device's language has no constant for an infinity.
template <number T, bool Traced, std::size_t Length>
class constant_table {
    using bits = unsigned_like<T>;

public:
    using kernel_element = T;
    using is_view = void;

    ORIME_INLINE explicit constant_table(std::span<const T, Length> values) : values_(values.data()) {
        if constexpr (Traced) array_ = trace::table(type_of<bits>, std::as_bytes(values));
    }

    template <kernel_integer Index>
    ORIME_INLINE const std::conditional_t<Traced, kernel_value<T>, T> operator[](Index i) const {
        if constexpr (!Traced)
            return values_[i];
        else if constexpr (std::floating_point<T>)
            return bit_cast<T>(traced_reference<bits>(trace::element(array_, id_as<std::int64_t>(i))));
        else
            return traced_reference<bits>(trace::element(array_, id_as<std::int64_t>(i)));
    }
    static constexpr std::int64_t size() { return Length; }

private:
    const T* values_;
    int array_ = -1;
};

} // namespace detail

/// Makes a zeroed array of numbers or records for one iteration, which kernel values can index as `a[k]` or `a(i, j)`.
/// It holds at most 8 KiB and cannot be copied. `index` is any kernel value, as for local().
/// \code
/// orime::loop(n).with(x, y).run([](auto i, auto x, auto y) {
///     auto bins = orime::local_array<double, 4>(i);
///     for (auto k : orime::range(0, i)) bins[k % 4] += x[k];
///     y[i] = bins[i % 4];
/// });
/// \endcode
template <detail::element T, std::int64_t... Extents, detail::kernel_number Index>
    requires(sizeof...(Extents) > 0 && ((Extents > 0) && ...))
ORIME_INLINE inline detail::internal_array<T, detail::traced<Index>, Extents...> local_array(const Index& /*index*/) {
    static_assert(sizeof(T) * std::size_t{(Extents * ...)} <= detail::max_local_bytes,
                  "a local_array holds at most 8 KiB: pass an array with a row for each iteration");
    if constexpr (detail::traced<Index>) {
        return {detail::parameter_kind::local, [](std::int64_t length, const auto& f) {
                    for (const auto k : range(0, detail::kernel_value<std::int64_t>(length))) f(k);
                }};
    } else {
        return {};
    }
}

/// Lets kernel values index a constant `std::array` or C array of numbers. A GPU keeps it in constant memory, and a
/// kernel may have 60 KiB of tables. `index` is any kernel value, as for local().
/// \code
/// static constexpr std::array weights{0.25, 0.5, 0.25};
/// orime::loop(n).with(x).run([](auto i, auto x) { x[i] *= orime::table(i, weights)[i % 3]; });
/// \endcode
template <detail::kernel_number Index, detail::fixed_array Values>
    requires detail::number<detail::item_of<Values>>
ORIME_INLINE inline auto table(const Index& /*index*/, const Values& values) {
    return detail::constant_table<detail::item_of<Values>, detail::traced<Index>, detail::array_traits<Values>::length>(
        values);
}
/// \private
template <detail::kernel_number Index, detail::fixed_array Values>
ORIME_REFUSE("a table must outlive its use: declare it as static constexpr")
void table(const Index&, const Values&&);

} // namespace orime

/// \file
/// Views of a part of an array: a row, a plane or a range.
#pragma once

#include <orime/array.hpp>

namespace orime {
namespace detail {

struct whole_dimension {};

template <class T>
concept subview_selector = kernel_integer<T> || std::same_as<T, whole_dimension> ||
                           std::same_as<T, plain_range<false>> || std::same_as<T, traced_range>;

/// An array or a container is referred to. All else that can be indexed is itself a view, and is copied.
template <class Whole>
concept is_referred_to =
    !std::is_copy_constructible_v<Whole> || fixed_array<std::remove_const_t<Whole>> ||
    (!std::is_trivially_destructible_v<Whole> && !requires { typename Whole::is_view; } && !viewed_part<Whole>);

/// Holds for what either form of a traced kernel gets in place of an array.
template <class T>
concept in_traced_kernel = requires { typename T::is_view; } || T::orime_is_in_traced_kernel;

template <class Whole>
ORIME_INLINE inline auto extent_in(const Whole& whole, int dimension) {
    if constexpr (requires { whole.extent(0); })
        return whole.extent(dimension);
    else
        return static_cast<std::int64_t>(std::size(whole));
}

template <class View, class Inner>
struct view_adapter;

} // namespace detail

/// Selects the whole of a dimension in subview().
inline constexpr detail::whole_dimension all;

/// A part of an array, as subview() returns it. A function takes it as `auto`, since its template parameters are not
/// public. It is cheap to copy, and refers to the array as a lambda that captures by reference does.
template <class Whole, class Index, bool... Kept>
class array_view {
    static constexpr std::size_t whole_rank = sizeof...(Kept);

public:
    /// The number of dimensions.
    static constexpr int rank = (int{Kept} + ...);
    /// \private
    using orime_whole = Whole;
    /// \private
    static constexpr bool orime_is_in_traced_kernel = detail::in_traced_kernel<Whole>;

    /// \private
    ORIME_INLINE array_view(const Whole& whole, const std::array<Index, whole_rank>& origin,
                            const std::array<Index, whole_rank>& extents)
        : whole_(whole), origin_(origin), extents_(extents) {}

    ///@{
    /// Returns an element of the array, given an index for each of the view's dimensions. They count from 0.
    template <detail::kernel_integer... Indices>
        requires(sizeof...(Indices) == rank)
    ORIME_INLINE decltype(auto) operator()(Indices... indices) const {
        return at(std::make_index_sequence<whole_rank>{}, std::tuple(detail::convert<std::int64_t>(indices)...));
    }
    template <detail::kernel_integer Given>
    ORIME_INLINE decltype(auto) operator[](Given i) const {
        return (*this)(i);
    }
    ///@}

    /// Returns the length of a dimension, counting from 0, or 1 if there is no such dimension.
    [[nodiscard]] ORIME_INLINE Index extent(int dimension) const {
        return [&]<std::size_t... D>(std::index_sequence<D...>) ORIME_INLINE {
            Index found = 1;
            ((Kept && kept_before<D> == to_size(dimension) ? void(found = extents_[D]) : void()), ...);
            return found;
        }(std::make_index_sequence<whole_rank>{});
    }
    /// Returns the number of elements.
    [[nodiscard]] ORIME_INLINE Index size() const {
        return std::apply([](const auto&... each) ORIME_INLINE { return Index((each * ...)); }, extents_);
    }

private:
    template <class, class>
    friend struct detail::view_adapter;

    template <std::size_t D>
    static constexpr std::size_t kept_before = detail::sum_of_first<D, std::size_t{Kept}...>;
    static constexpr std::size_t to_size(int dimension) { return static_cast<std::size_t>(dimension); }

    template <std::size_t D, bool IsKept, class Given>
    [[nodiscard]] ORIME_INLINE auto index_in_whole(const Given& given) const {
        if constexpr (IsKept)
            return origin_[D] + std::get<kept_before<D>>(given);
        else
            return origin_[D];
    }

    template <std::size_t... D, class Given>
    [[nodiscard]] ORIME_INLINE decltype(auto) at(std::index_sequence<D...> /*dimensions*/, const Given& given) const {
        if constexpr (whole_rank > 1)
            return whole()(index_in_whole<D, Kept>(given)...);
        else if constexpr (detail::host_range<decltype(whole())>)
            return whole()[static_cast<std::size_t>(index_in_whole<0, true>(given))];
        else
            return whole()[index_in_whole<0, true>(given)];
    }

    [[nodiscard]] ORIME_INLINE auto& whole() const {
        if constexpr (std::is_pointer_v<Whole>)
            return *whole_;
        else
            return whole_;
    }

    Whole whole_;
    std::array<Index, whole_rank> origin_;
    std::array<Index, whole_rank> extents_; ///< A dimension that is not kept has an extent of 1.
};

/// Returns a view of a part of an array, of shaped() memory, of a contiguous range or of another view. Nothing is
/// copied.
///
/// Each dimension has one selector: an index, which removes that dimension; a range(); or orime::all. A view works on
/// the host and in kernels of both kinds, in every layout, and a kernel may make one itself.
/// \code
/// orime::array<double, orime::automatic, 2> m(orime::shape(3, 4));
/// const auto row = orime::subview(m, 1, orime::all);
/// orime::loop(row.size()).with(row).run([](auto j, auto row) { row[j] = j; });
/// \endcode
/// \throws input_error on the host, if a selector does not lie within its dimension.
template <class Whole, detail::subview_selector... Selectors>
    requires((std::is_lvalue_reference_v<Whole> || !detail::is_referred_to<Whole>) &&
             !(detail::kernel_integer<Selectors> && ...))
ORIME_INLINE inline auto subview(Whole&& whole, const Selectors&... selectors) {
    using given = std::remove_reference_t<Whole>;
    using index = decltype(detail::extent_in(whole, 0));
    using held = std::conditional_t<detail::is_referred_to<given>, given*, std::remove_const_t<given>>;
    return [&]<std::size_t... D>(std::index_sequence<D...>) ORIME_INLINE {
        const auto bounds = [&]<class Selector>(const Selector& selector, int dimension) ORIME_INLINE {
            if constexpr (std::same_as<Selector, detail::whole_dimension>)
                return std::pair<index, index>(0, detail::extent_in(whole, dimension));
            else if constexpr (detail::kernel_integer<Selector>)
                return std::pair<index, index>(detail::convert<std::int64_t>(selector),
                                               detail::convert<std::int64_t>(selector) + 1);
            else
                return std::pair<index, index>(selector.first, selector.last);
        };
        const std::pair<index, index> each[] = {bounds(selectors, int{D})...};
        if constexpr (!detail::in_traced_kernel<given>)
            if (!detail::orime_in_kernel())
                (detail::require_part("subview", each[D].first, each[D].second, detail::extent_in(whole, int{D}), D),
                 ...);
        const auto hold = [&]() ORIME_INLINE -> held {
            if constexpr (detail::is_referred_to<given>)
                return &whole;
            else
                return whole;
        };
        return array_view<held, index, !detail::kernel_integer<Selectors>...>(
            hold(), {each[D].first...}, {index(each[D].second - each[D].first)...});
    }(std::index_sequence_for<Selectors...>{});
}

namespace detail {

/// Passes a view to a traced kernel as its whole array, followed by its origin and its extents.
template <class Whole, bool... Kept, class Inner>
struct view_adapter<array_view<Whole, std::int64_t, Kept...>, Inner> {
    using dimensions = std::make_index_sequence<sizeof...(Kept)>;
    static constexpr std::size_t width = Inner::width + 2 * sizeof...(Kept);

    static void describe(operand* own, const array_view<Whole, std::int64_t, Kept...>& source) {
        Inner::describe(own, source.whole());
        own += Inner::width;
        for (const auto& numbers : {source.origin_, source.extents_})
            for (const std::int64_t number : numbers) own++->bits = to_bits(number);
    }
    static auto traced() {
        // Braces fix the order of evaluation.
        return array_view<decltype(Inner::traced()), kernel_value<std::int64_t>, Kept...>{
            Inner::traced(), {traced_extent(Kept)...}, {traced_extent(Kept)...}};
    }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        return [&]<std::size_t... D>(std::index_sequence<D...>) ORIME_INLINE {
            return array_view<decltype(Inner::native(args)), std::int64_t, Kept...>(
                Inner::native(args), {header_value(args + Inner::width, D)...},
                {header_value(args + Inner::width + sizeof...(D), D)...});
        }(dimensions{});
    }
};

template <viewed_part View>
struct adapter_of_view {
    using whole = typename View::orime_whole;
    using type = view_adapter<
        View, adapter_of<std::conditional_t<std::is_pointer_v<whole>, std::remove_pointer_t<whole>&, const whole&>>>;
};

template <addressing Kind, class View, class Inner>
struct addressed<Kind, view_adapter<View, Inner>> {
    using type = view_adapter<View, with_addressing<Kind, Inner>>;
};

} // namespace detail
} // namespace orime

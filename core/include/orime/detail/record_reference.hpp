// What p[i] gives for an array of records: a mirror whose members are references, wherever the layout put them.
#pragma once

#include <orime/detail/numeric.hpp>
#include <orime/detail/record_value.hpp>

namespace orime::detail {

/// How far a reference has come into an element: which number of its column, and the declared offset.
template <class Index>
struct cursor {
    Index ordinal;
    Index offset;
};

/// A reference to the T at `inside`, whose first column is Column.
/// Element::number<T, Column>(cursor) gives the reference to one number.
template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer(const Element& element, const cursor<Index>& inside);

/// A reference behind a subscript that is a kernel value.
template <class Reference>
concept chosen_on_device = Reference::orime_is_chosen;

/// Such a subscript could reach any number of its column, so all are loaded before the first store. Else the later
/// loads would pass for reads through a stale reference.
template <class T, class Target, class Source>
ORIME_INLINE inline void assign_through(const Target& target, const Source& source) {
    if constexpr (chosen_on_device<Target> || chosen_on_device<Source>) {
        traced_t<T> values;
        assign_numbers<T>(values, source);
        assign_numbers<T>(target, values);
    } else {
        assign_numbers<T>(target, source);
    }
}

template <class T, std::size_t Column, class Element, class Index>
struct array_reference {
    static constexpr bool orime_is_chosen = traced<Index>;
    Element element;
    cursor<Index> inside;

    template <kernel_integer Subscript>
    ORIME_INLINE decltype(auto) operator[](Subscript given) const {
        using index = like<std::int64_t, Index, Subscript>;
        constexpr std::int64_t length = array_traits<T>::length;
        constexpr std::int64_t stride = sizeof(item_of<T>);
        const auto k = convert<std::int64_t>(given);
        if constexpr (Element::is_traced && !traced<Subscript>) trace::require_subscript(k, length);
        return refer<item_of<T>, Column>(element,
                                         cursor<index>{inside.ordinal * length + k, inside.offset + k * stride});
    }
    static constexpr std::size_t size() { return array_traits<T>::length; }

    array_reference(const array_reference&) = default;
    ORIME_INLINE array_reference(const Element& whole, const cursor<Index>& at) : element(whole), inside(at) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies values, which is harmless.
    ORIME_INLINE void operator=(const array_reference& source) const { assign_through<T>(*this, source); }
    template <class Source>
    ORIME_INLINE void operator=(const Source& source) const {
        if constexpr (fixed_array<Source>)
            static_assert(array_traits<Source>::length == size(), "the lengths differ");
        else
            static_assert(Source::size() == size(), "the lengths differ");
        assign_through<T>(*this, source);
    }
};

template <class T, bool Traced, bool Chosen, class... Members>
struct record_reference : mirror_of<T, Members...> {
    using kernel_element = T;
    using orime_value = std::conditional_t<Traced, traced_t<T>, T>;
    static constexpr bool orime_is_chosen = Chosen;

    record_reference(const record_reference&) = default;
    ORIME_INLINE explicit record_reference(Members... each) : mirror_of<T, Members...>{each...} {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies values, which is harmless.
    ORIME_INLINE void operator=(const record_reference& source) const { assign_through<T>(*this, source); }
    template <kernel_record Source = T>
        requires std::same_as<plain<Source>, T>
    ORIME_INLINE void operator=(const Source& source) const {
        assign_through<T>(*this, source);
    }
    template <kernel_number Number>
        requires numeric<T>
    ORIME_INLINE void operator=(Number number) const {
        *this = orime_value(number);
    }

    ORIME_INLINE operator orime_value() const
        requires(!std::same_as<orime_value, traced_record<T>>)
    {
        return load(*this);
    }
    template <std::same_as<T> Plain>
        requires Traced
    ORIME_REFUSE("a record in a kernel is no plain struct: write auto copy = orime::load(p[i])")
    operator Plain() const;

// Through the user's own += or, without one, through +.
#define ORIME_COMPOUND(symbol, compound)                                                                               \
    template <class Operand>                                                                                           \
    ORIME_INLINE void operator compound(const Operand& operand) const {                                                \
        auto value = load(*this);                                                                                      \
        if constexpr (requires { value compound load(operand); })                                                      \
            value compound load(operand);                                                                              \
        else                                                                                                           \
            value = value symbol load(operand);                                                                        \
        *this = value;                                                                                                 \
    }
    ORIME_COMPOUND(+, +=)
    ORIME_COMPOUND(-, -=)
    ORIME_COMPOUND(*, *=)
    ORIME_COMPOUND(/, /=)
#undef ORIME_COMPOUND
};

template <class T, std::size_t Column, std::size_t K, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer_to_member(const Element& element, const cursor<Index>& inside) {
    return refer<member_type<T, K>, Column + columns_before<T, K>>(
        element, cursor<Index>{inside.ordinal, inside.offset + std::int64_t{member_offsets<T>[K]}});
}

template <class T, std::size_t Column, class Element, class Index, std::size_t... K>
ORIME_INLINE inline auto refer_to_record(const Element& element, const cursor<Index>& inside,
                                         std::index_sequence<K...>) {
    return record_reference<T, Element::is_traced, traced<Index>,
                            decltype(refer_to_member<T, Column, K>(element, inside))...>{
        refer_to_member<T, Column, K>(element, inside)...};
}

template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer(const Element& element, const cursor<Index>& inside) {
    if constexpr (number<T>)
        return element.template number<T, Column>(inside);
    else if constexpr (any_record<T>)
        return refer_to_record<T, Column>(element, inside, members<T>{});
    else
        return array_reference<T, Column, Element, Index>(element, inside);
}

} // namespace orime::detail

// The proxy that p[i] returns for an array of records: a struct of references to the fields, wherever they are stored.
//
// Natively it is a const temporary. `auto&` can bind it, but `auto` copies only the references and not the values.
// While tracing it is an lvalue, so such a copy is seen, and the trace refuses each use in which a real copy would
// differ.
#pragma once

#include <orime/detail/numeric.hpp>
#include <orime/detail/record_value.hpp>
#include <orime/detail/views.hpp>

namespace orime::detail {

/// A position inside an element: the index within its column, and the byte offset in the declared struct.
template <class Index>
struct cursor {
    Index ordinal;
    Index offset;
};

/// Returns a reference to the T at `inside`, whose first column is Column. Element::number<T, Column>(cursor) must give
/// the reference to one number.
template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer(const Element& element, const cursor<Index>& inside);

/// Selects the constructor for a traced reference that the kernel copies.
struct copied_at {
    value_id copy_point;
};

/// A reference that was reached through a subscript known only at run time.
template <class Reference>
concept has_traced_subscript = Reference::orime_has_traced_subscript;

/// The trace cannot always tell the numbers of one column apart, so all are loaded before the first store. Otherwise
/// the later loads from a copy would be refused as stale.
template <class T, class Target, class Source>
ORIME_INLINE inline void assign_through(const Target& target, const Source& source) {
    constexpr bool has_arrays = count_numbers<T>() != count_columns<T>();
    if constexpr (has_traced_subscript<Target> || has_traced_subscript<Source> ||
                  (has_arrays && count_traced<T, Target>() > 0)) {
        traced_t<T> values;
        assign_numbers<T>(values, source);
        assign_numbers<T>(target, values);
    } else {
        assign_numbers<T>(target, source);
    }
}

template <class T, std::size_t Column, class Element, class Index>
struct array_reference {
    using orime_referent = T;
    static constexpr bool orime_has_traced_subscript = traced<Index>;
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

    // As in C++, `auto v = r.v` copies a std::array, and points to a C array.
    array_reference(const array_reference&)
        requires(!Element::is_traced || std::is_array_v<T>)
    = default;
    array_reference(const array_reference& other)
        requires(Element::is_traced && !std::is_array_v<T>)
        : array_reference(other, copied_at{trace::copy_point()}) {}
    array_reference(const array_reference& other, copied_at copy) : element(other.element), inside(other.inside) {
        if (element.copied == no_value) element.copied = copy.copy_point;
    }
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

template <class Member>
Member copy_member(const std::remove_reference_t<Member>& original, copied_at copy) {
    if constexpr (traced<Member>)
        return traced_reference<plain<Member>>(original.id(), copy.copy_point);
    else
        return Member(original, copy);
}

template <class T, std::size_t Column, std::size_t K, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer_to_member(const Element& element, const cursor<Index>& inside);

template <class T, bool Traced, bool TracedSubscript, class... Members>
struct record_reference : rebound_record<T, Members...> {
    using kernel_element = T;
    using orime_referent = T;
    using orime_value = std::conditional_t<Traced, traced_t<T>, T>;
    static constexpr bool orime_has_traced_subscript = TracedSubscript;

    template <class Element, class Index, std::size_t Column, std::size_t... K>
    ORIME_INLINE record_reference(const Element& element, const cursor<Index>& inside, std::index_sequence<Column>,
                                  std::index_sequence<K...>)
        : rebound_record<T, Members...>{refer_to_member<T, Column, K>(element, inside)...} {}

    record_reference(const record_reference&)
        requires(!Traced)
    = default;
    record_reference(const record_reference& other)
        requires Traced
        : record_reference(other, copied_at{trace::copy_point()}) {}
    record_reference(const record_reference& other, copied_at copy) : record_reference(other, copy, members<T>{}) {}
    template <std::size_t... K>
    record_reference(const record_reference& other, copied_at copy, std::index_sequence<K...>)
        : rebound_record<T, Members...>{copy_member<Members>(member<T, K>(other), copy)...} {}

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

// A compound assignment uses the record's own operator, such as +=, or else its + and an assignment.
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

template <class T, std::size_t Column, class Element, class Index, std::size_t... K>
auto reference_to_record(const Element& element, const cursor<Index>& inside, std::index_sequence<K...>)
    -> record_reference<T, Element::is_traced, traced<Index>,
                        decltype(refer_to_member<T, Column, K>(element, inside))...>;

/// Like refer, but returns a proxy by value, so that it can be constructed in place as a member of another.
template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline decltype(auto) make_reference(const Element& element, const cursor<Index>& inside) {
    if constexpr (number<T>)
        return element.template number<T, Column>(inside);
    else if constexpr (any_record<T>)
        return decltype(reference_to_record<T, Column>(element, inside, members<T>{}))(
            element, inside, std::index_sequence<Column>{}, members<T>{});
    else
        return array_reference<T, Column, Element, Index>(element, inside);
}

template <class T, std::size_t Column, std::size_t K, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer_to_member(const Element& element, const cursor<Index>& inside) {
    return make_reference<member_type<T, K>, Column + columns_before<T, K>>(
        element, cursor<Index>{inside.ordinal, inside.offset + std::int64_t{member_offsets<T>[K]}});
}

template <class T, std::size_t Column, class Element, class Index>
ORIME_INLINE inline decltype(auto) refer(const Element& element, const cursor<Index>& inside) {
    using reference = decltype(make_reference<T, Column>(element, inside));
    if constexpr (number<T>) {
        return make_reference<T, Column>(element, inside);
    } else if constexpr (Element::is_traced) {
        static_assert(std::is_trivially_destructible_v<reference>);
        return *::new (trace::allocate_reference(sizeof(reference), alignof(reference)))
            const reference(make_reference<T, Column>(element, inside));
    } else {
        return static_cast<const reference>(make_reference<T, Column>(element, inside));
    }
}

} // namespace orime::detail

// A record as a value in a kernel: natively the user's own struct, and while tracing a struct of kernel values.
#pragma once

#include <orime/detail/parts.hpp>
#include <orime/record.hpp>

namespace orime::detail {

template <class T>
inline constexpr bool is_device_object<kernel_value<T>> = true;

template <template <class...> class Template, class... Ts>
    requires(any_record<Template<Ts...>> && description_of<Template<Ts...>>::is_template)
struct plain_type<Template<Ts...>> {
    using type = Template<plain<Ts>...>;
};

/// A record or a proxy for one, native or traced. Views are excluded, because plain<V> gives their element's type too.
template <class V>
concept kernel_record = plain_record<plain<V>> && !requires { typename std::remove_cvref_t<V>::is_view; };

template <class T>
constexpr std::size_t count_numbers() {
    if constexpr (fixed_array<T>)
        return array_traits<T>::length * count_numbers<item_of<T>>();
    else
        return field_count<T>;
}

/// Calls f(part, numbers...) for each number of T, taking it from each of `values`, which have T's members.
template <class T, std::size_t Ordinal = 0, std::size_t Offset = 0, class Function, class... Values>
ORIME_INLINE inline void for_each_number(const Function& f, Values&&... values);

template <class T, std::size_t Ordinal, std::size_t Offset, std::size_t K, class Function, class... Values>
ORIME_INLINE inline void visit_piece(const Function& f, Values&&... values) {
    if constexpr (fixed_array<T>) {
        using item = item_of<T>;
        for_each_number<item, Ordinal + K * count_numbers<item>(), Offset + K * sizeof(item)>(f, values[K]...);
    } else {
        constexpr auto before = static_cast<std::size_t>(columns_of<T>[columns_before<T, K>].first_field);
        for_each_number<member_type<T, K>, Ordinal + before, Offset + member_offsets<T>[K]>(f, member<T, K>(values)...);
    }
}

template <class T, std::size_t Ordinal, std::size_t Offset, std::size_t... K, class Function, class... Values>
ORIME_INLINE inline void visit_pieces(std::index_sequence<K...>, const Function& f, Values&&... values) {
    (visit_piece<T, Ordinal, Offset, K>(f, values...), ...);
}

template <class T, std::size_t Ordinal, std::size_t Offset, class Function, class... Values>
ORIME_INLINE inline void for_each_number(const Function& f, Values&&... values) {
    if constexpr (number<T>)
        f(part<T, Ordinal, Offset>{}, values...);
    else if constexpr (any_record<T>)
        visit_pieces<T, Ordinal, Offset>(members<T>{}, f, values...);
    else
        visit_pieces<T, Ordinal, Offset>(std::make_index_sequence<array_traits<T>::length>{}, f, values...);
}

template <class T, class Target, class Source>
ORIME_INLINE inline void assign_numbers(Target&& target, const Source& source) {
    for_each_number<T>([](auto, auto& to, const auto& from) ORIME_INLINE { to = from; }, target, source);
}

/// Counts the columns of a V, which has T's members, that are kernel values.
template <class T, class V>
constexpr std::size_t count_traced() {
    if constexpr (fixed_array<T>)
        return count_traced<item_of<T>, decltype(std::declval<V&>()[0])>();
    else if constexpr (any_record<T>)
        return []<std::size_t... K>(std::index_sequence<K...>) {
            return (count_traced<member_type<T, K>, decltype(member<T, K>(std::declval<V&>()))>() + ...);
        }(members<T>{});
    else
        return traced<V> ? 1 : 0;
}

template <class T>
struct traced_type;
/// The type that replaces T while a kernel is traced.
template <class T>
using traced_t = typename traced_type<T>::type;

template <class T, std::size_t N>
struct traced_array {
    traced_t<T> items[N];

    traced_array() = default;
    traced_array(const traced_array& other) : traced_array(other, std::make_index_sequence<N>{}) {}
    traced_array& operator=(const traced_array&) = default;

    traced_t<T>& operator[](integer auto k) { return items[checked(k)]; }
    const traced_t<T>& operator[](integer auto k) const { return items[checked(k)]; }
    /// Returns a const copy. Registers cannot be indexed at run time, so only a constant subscript can be assigned to.
    template <integer Index>
    const traced_t<T> operator[](const kernel_value<Index>& k) const {
        const value_id item = id_as<std::int64_t>(k);
        trace::emit(opcode::in_bounds, number_type::boolean, item, id_as<std::int64_t>(N));
        traced_t<T> chosen(items[0]);
        for (std::size_t other = 1; other < N; ++other) {
            const value_id wanted = (convert<std::int64_t>(k) == static_cast<std::int64_t>(other)).id();
            const auto choose = [&]<class Part>(Part, auto& to, const auto& from) {
                trace::write(to.id(),
                             trace::emit(opcode::select, type_of<typename Part::type>, wanted, from.id(), to.id()));
            };
            for_each_number<T>(choose, chosen, items[other]);
        }
        return traced_t<T>(chosen);
    }

    static constexpr std::size_t size() { return N; }
    auto begin() { return items; }
    auto end() { return items + N; }
    [[nodiscard]] auto begin() const { return items; }
    [[nodiscard]] auto end() const { return items + N; }

private:
    /// g++'s implicit copy would not find the explicit constructor of an item that is a C array.
    template <std::size_t... K>
    traced_array(const traced_array& other, std::index_sequence<K...>) : items{traced_t<T>(other.items[K])...} {}

    static std::size_t checked(integer auto k) {
        trace::require_subscript(static_cast<std::int64_t>(k), N);
        return static_cast<std::size_t>(k);
    }
};

/// Refuses `auto v = r.v`, which natively makes a pointer and not a copy. That syntax skips the explicit constructor,
/// which a copy of the whole record still uses.
template <class T, std::size_t N>
struct traced_c_array : traced_array<T, N> {
    traced_c_array() = default;
    explicit traced_c_array(const traced_c_array&) = default;
    template <class = void>
    ORIME_REFUSE("C++ does not copy a C array: bind it with auto&, or make the field a std::array")
    traced_c_array(const traced_c_array&);
    traced_c_array& operator=(const traced_c_array&) = default;
};

template <class T, class Members = members<T>>
struct traced_record;

template <class T, std::size_t... K>
struct traced_record<T, std::index_sequence<K...>> : rebound_record<T, traced_t<member_type<T, K>>...> {
    using kernel_element = T;

    traced_record() : traced_record(T{}) {}
    template <kernel_record Source>
        requires std::same_as<plain<Source>, T>
    traced_record(const Source& source) {
        assign_numbers<T>(*this, source);
    }

    ORIME_REFUSE("a record in a kernel is no plain struct: declare it with auto")
    operator T() const;
};

template <class T>
struct traced_type {
    using type = traced_record<T>;
};
template <number T>
struct traced_type<T> {
    using type = kernel_value<T>;
};
template <fixed_array T>
struct traced_type<T> {
    using type = std::conditional_t<std::is_array_v<T>, traced_c_array<item_of<T>, array_traits<T>::length>,
                                    traced_array<item_of<T>, array_traits<T>::length>>;
};
/// A record template is traced as the same template over kernel values, if its parameters give all its fields' types.
template <template <class...> class Template, class... Ts>
    requires(any_record<Template<Ts...>> && description_of<Template<Ts...>>::is_template && (element<Ts> && ...) &&
             count_traced<Template<Ts...>, Template<traced_t<Ts>...>>() == count_columns<Template<Ts...>>())
struct traced_type<Template<Ts...>> {
    using type = Template<traced_t<Ts>...>;
};

template <class T>
inline constexpr bool is_device_object<traced_record<T>> = true;

/// The record T, traced if any of the Sources is traced, and otherwise plain.
template <class T, class... Sources>
using record_like = std::conditional_t<((count_traced<plain<Sources>, Sources>() > 0) || ...), traced_t<T>, T>;

template <class Value, class Source>
ORIME_INLINE inline Value copy_record(const Source& source) {
    Value value{};
    assign_numbers<plain<Value>>(value, source);
    return value;
}

template <plain_record T>
struct parts<T> {
    static_assert(has_offsets<T>, "a record of numbers must be trivially copyable and have standard layout");
    static constexpr std::size_t count = field_count<T>;

    template <std::size_t First = 0, class Make>
    ORIME_INLINE static auto build(const Make& make) {
        record_like<T, decltype(make(part<int, First, 0>{}))> value{};
        for_each_number<T, First>([&](auto which, auto& number) ORIME_INLINE { number = make(which); }, value);
        return value;
    }
    template <std::size_t First = 0, class Value, class Visit>
    ORIME_INLINE static void visit(const Value& value, const Visit& f) {
        for_each_number<T, First>(f, value);
    }
};

} // namespace orime::detail

namespace orime {

/// Returns a copy of a record's values. The copy may be changed, and later stores to the array do not affect it.
template <detail::kernel_record Record>
ORIME_INLINE inline detail::record_like<value_t<Record>, Record> load(const Record& record) {
    return detail::copy_record<detail::record_like<value_t<Record>, Record>>(record);
}

/// Returns the number itself, so that generic code can load any element.
template <detail::kernel_number Number>
ORIME_INLINE inline Number load(const Number& number) {
    return number;
}

} // namespace orime

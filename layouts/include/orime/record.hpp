/// \file
/// Makes the user's own structs known to Orime.
#pragma once

#include <orime/detail/reflection.hpp>

#include <boost/preprocessor/punctuation/comma_if.hpp>
#include <boost/preprocessor/seq/for_each_i.hpp>
#include <boost/preprocessor/stringize.hpp>
#include <boost/preprocessor/variadic/to_seq.hpp>

/// Makes a struct a record, which kernels can use and layouts can rearrange.
///
/// List all fields in their declared order, in the struct's namespace or at global scope. A field is a number, an enum,
/// an earlier record, or a C array or `std::array` of those. The struct must be trivially copyable, have standard
/// layout and not be packed. A mistake is a compile error.
/// \code
/// struct particle { double x, v; float mass; };
/// ORIME_RECORD(particle, x, v, mass);
/// \endcode
/// In a kernel, `p[i]` and `auto& r = p[i]` are the element, and `auto r = p[i]` may only be read. orime::load() makes
/// a full copy, and `orime::swap(p[i], p[j])` exchanges two elements.
///
/// A record may also hold contiguous ranges, arrays and scalars. It then stands for its members as a loop's argument,
/// in a data clause and in an update, but cannot be an array's element.
#define ORIME_RECORD(Type, ...)                                                                                        \
    ORIME_DESCRIBE(false, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__), Type)                                                 \
    ORIME_TELL_LIFTER(Type)

/// Does what #ORIME_RECORD does, for a template whose parameters are types. If each field has one of those types, a
/// kernel's values are that template of kernel values, so your own generic operators and member functions work.
/// \code
/// template <class T> struct vec3 { T x, y, z; };
/// ORIME_RECORD_TEMPLATE(vec3, x, y, z);
/// \endcode
#define ORIME_RECORD_TEMPLATE(Template, ...)                                                                           \
    template <class... OrimeTypes>                                                                                     \
    ORIME_DESCRIBE(true, BOOST_PP_VARIADIC_TO_SEQ(__VA_ARGS__), Template<OrimeTypes...>)                               \
    ORIME_TELL_LIFTER(Template)

/// \cond
// The lifter compiles fast code for other layouts only where a kernel's structs can have one.
#if defined(ORIME_LIFTED_FILE)
#define ORIME_TELL_LIFTER(name) __asm__("/* ORIME_RECORD " #name " */")
#else
#define ORIME_TELL_LIFTER(name) static_assert(true)
#endif
#define ORIME_EACH(macro, fields) BOOST_PP_SEQ_FOR_EACH_I(macro, ~, fields)
#define ORIME_CHECK_FIELD(r, data, k, field)                                                                           \
    static_assert(                                                                                                     \
        ::orime::detail::can_travel<std::remove_cvref_t<decltype(described::field)>>(),                                \
        "ORIME_RECORD: the field " BOOST_PP_STRINGIZE(field) " cannot go to a device. A field is a number, "                                                     \
                   "a fixed array, a record declared before, a contiguous range, or an orime::array or scalar");
#define ORIME_ACCESSOR(r, data, k, field)                                                                              \
    BOOST_PP_COMMA_IF(k)                                                                                               \
    ::boost::hana::make_pair(BOOST_HANA_STRING(BOOST_PP_STRINGIZE(field)),                                             \
                                               [](auto&& whole) ORIME_INLINE -> decltype(auto) {                       \
                                                   return (static_cast<decltype(whole)>(whole).field);                 \
                                               })
#define ORIME_MIRROR_FIELD(r, data, k, field) typename Types::template at<k> field;
#define ORIME_OFFSET(r, data, k, field) std::size_t{offsetof(Whole, field)},
#define ORIME_SIZE(r, data, k, field) sizeof(Whole::field),
#define ORIME_ADD_SIZE(r, data, k, field) sizeof(Whole::field) +
#define ORIME_ALIGNMENT(r, data, k, field) alignof(decltype(Whole::field)),
#define ORIME_BRACES(r, data, k, field) {},
#define ORIME_NAME(r, data, k, field) BOOST_PP_COMMA_IF(k) orime_field_##k
// Only a structured binding can count the fields of a struct with constructors, and its failure is an error at once.
// The compiler quotes the line, so that has the remedy.
// clang-format off
#define ORIME_COUNT_FIELDS(...) \
    static_assert(sizeof([](Whole& all) { [[maybe_unused]] auto& [__VA_ARGS__] = all; }), "a field is left out");
// clang-format on

#define ORIME_DESCRIBE(is_template, fields, ...)                                                                       \
    [[maybe_unused]] constexpr auto orime_describe(std::type_identity<__VA_ARGS__> type, ::orime_global_scope) {       \
        using described = typename decltype(type)::type;                                                               \
        ORIME_EACH(ORIME_CHECK_FIELD, fields)                                                                          \
        constexpr auto offsets = []<class Whole>(std::type_identity<Whole>) {                                          \
            return std::array{ORIME_EACH(ORIME_OFFSET, fields)};                                                       \
        };                                                                                                             \
        constexpr auto find_fault = []<class Whole>(std::type_identity<Whole> whole, auto offsets_of) {                \
            if constexpr (::orime::detail::counts_members<Whole> &&                                                    \
                          requires { Whole{ORIME_EACH(ORIME_BRACES, fields){}}; })                                     \
                return ::orime::detail::record_fault::left_out;                                                        \
            else if constexpr (::orime::detail::has_offsets<Whole>)                                                    \
                return ::orime::detail::check_places<Whole>(offsets_of(whole), {ORIME_EACH(ORIME_SIZE, fields)},       \
                                                            {ORIME_EACH(ORIME_ALIGNMENT, fields)});                    \
            else                                                                                                       \
                return ::orime::detail::record_fault::none;                                                            \
        };                                                                                                             \
        constexpr auto orime_fault = find_fault(std::type_identity<described>{}, offsets);                             \
        static_assert(orime_fault != ::orime::detail::record_fault::left_out,                                          \
                      "ORIME_RECORD: a field of " #__VA_ARGS__ " is left out; list them all");                         \
        static_assert(orime_fault != ::orime::detail::record_fault::out_of_order,                                      \
                      "ORIME_RECORD: list the fields of " #__VA_ARGS__ " in the order of their declaration");          \
        static_assert(orime_fault != ::orime::detail::record_fault::packed,                                            \
                      "ORIME_RECORD: " #__VA_ARGS__ " is packed, and devices need aligned fields");                    \
        []<class Whole>(std::type_identity<Whole>) {                                                                   \
            if constexpr (orime_fault == ::orime::detail::record_fault::none &&                                        \
                          ::orime::detail::could_hide_field<Whole, ORIME_EACH(ORIME_ADD_SIZE, fields) 0>) {            \
                ORIME_COUNT_FIELDS(ORIME_EACH(ORIME_NAME, fields))                                                     \
            }                                                                                                          \
        }(std::type_identity<described>{});                                                                            \
        return ::orime::detail::make_description<is_template>(                                                         \
            [] { return ::boost::hana::make_tuple(ORIME_EACH(ORIME_ACCESSOR, fields)); },                              \
            []<class Types>(Types) {                                                                                   \
                struct orime_fields {                                                                                  \
                    ORIME_EACH(ORIME_MIRROR_FIELD, fields)                                                             \
                };                                                                                                     \
                return std::type_identity<orime_fields>{};                                                             \
            },                                                                                                         \
            offsets);                                                                                                  \
    }
/// \endcond

namespace orime::detail {

/// The core sets this for its arrays, scalars and kernel values.
template <class T>
inline constexpr bool is_device_object = false;

template <class T>
constexpr bool can_travel() {
    if constexpr (fixed_array<T>)
        return can_travel<item_of<T>>();
    else if constexpr (number<T> || any_record<T> || is_device_object<T>)
        return true;
    else if constexpr (requires { typename T::traits_type; })
        return false; // Text.
    else if constexpr (requires(T& range) { std::span(range); })
        return element<typename decltype(std::span(std::declval<T&>()))::value_type>;
    else
        return false;
}

template <class Derived>
struct any_base {
    template <class Base>
        requires(std::is_base_of_v<Base, Derived> && !std::same_as<Base, Derived>)
    operator Base() const;
};

/// Whether T takes one initialiser for each field.
template <class T>
concept counts_members = std::is_aggregate_v<T> && !requires { T{any_base<T>{}}; };

template <class T>
concept has_offsets = std::is_standard_layout_v<T> && std::is_trivially_copyable_v<T>;

/// Whether a field that is left out could pass for padding. A tuple's bindings are not its fields.
template <class T, std::size_t ListedBytes>
concept could_hide_field =
    !counts_members<T> && has_offsets<T> && ListedBytes < sizeof(T) && !requires { std::tuple_size<T>::value; };

/// Whether these fields leave no more room in T than padding explains.
template <class T, std::size_t N>
constexpr bool fills(const std::array<std::size_t, N>& offsets, const std::array<std::size_t, N>& sizes,
                     const std::array<std::size_t, N>& alignments) {
    const auto is_reached = [&](std::size_t offset, std::size_t alignment) {
        bool reached = offset == 0;
        for (std::size_t k = 0; k < N; ++k) reached |= offset - offsets[k] - sizes[k] < alignment;
        return reached;
    };
    bool all = is_reached(sizeof(T), alignof(T));
    for (std::size_t k = 0; k < N; ++k) all &= is_reached(offsets[k], alignments[k]);
    return all;
}

enum class record_fault { none, left_out, out_of_order, packed };

/// The order matters because a structured binding follows the struct natively, and the list while tracing.
template <class T, std::size_t N>
constexpr record_fault check_places(const std::array<std::size_t, N>& offsets, const std::array<std::size_t, N>& sizes,
                                    const std::array<std::size_t, N>& alignments) {
    for (std::size_t k = 0; k < N; ++k) {
        if (k > 0 && offsets[k] < offsets[k - 1]) return record_fault::out_of_order;
        if (offsets[k] % alignments[k] != 0 || alignof(T) < alignments[k]) return record_fault::packed;
    }
    return counts_members<T> || fills<T>(offsets, sizes, alignments) ? record_fault::none : record_fault::left_out;
}

} // namespace orime::detail

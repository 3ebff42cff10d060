// kernel_value replaces a number while a kernel is traced. Each operator records a statement with the type that C++
// gives the native operation.
#pragma once

#include <orime/detail/number.hpp>
#include <orime/detail/trace.hpp>

#include <limits>
#include <utility>

namespace orime::detail {

template <number T>
class kernel_value;

template <class T>
struct plain_type {
    using type = T;
};
template <class T>
struct plain_type<kernel_value<T>> {
    using type = T;
};
template <class T>
    requires requires { typename T::kernel_element; }
struct plain_type<T> {
    using type = typename T::kernel_element;
};

template <class T>
using plain = typename plain_type<std::remove_cvref_t<T>>::type;

template <class T>
inline constexpr bool is_traced = false;
template <class T>
inline constexpr bool is_traced<kernel_value<T>> = true;

template <class T>
concept traced = is_traced<std::remove_cvref_t<T>>;

/// A plain or a traced number.
template <class T>
concept kernel_number = number<std::remove_cvref_t<T>> || traced<T>;

template <class T>
concept kernel_integer = kernel_number<T> && integer<plain<T>>;

template <class... Ts>
concept traced_operands = (kernel_number<Ts> && ...) && (traced<Ts> || ...);

/// A switch converts a kernel value to this type, which selects its error message. It is scoped, so nothing else does.
enum class switch_operand : std::uint8_t {};

/// Selects the constructor of kernel_value that wraps an existing value, and records nothing.
struct defined_by {
    value_id id;
};

/// Returns the id of `source` converted to T.
template <number T, kernel_number Source>
value_id id_as(const Source& source) {
    if constexpr (traced<Source>)
        return trace::read(source.id(), type_of<T>);
    else
        return trace::constant(type_of<T>, to_bits(static_cast<T>(source)));
}

/// Like id_as, for an operand of `op`. It marks a condition in a bitwise operation, for core/ir/conditions.hpp.
template <number T, kernel_number Source>
value_id operand_as(opcode op, const Source& source) {
    if constexpr (std::same_as<plain<Source>, bool>)
        if (op == opcode::bit_and || op == opcode::bit_or || op == opcode::bit_xor)
            return trace::promote(id_as<bool>(source), type_of<T>);
    return id_as<T>(source);
}

/// Records `op` on the operands converted to Operand.
template <number Result, number Operand = Result, kernel_number... Sources>
kernel_value<Result> traced_call(opcode op, const Sources&... sources) {
    // Braces fix the order of evaluation.
    const value_id ids[] = {operand_as<Operand>(op, sources)..., no_value, no_value};
    return kernel_value<Result>(defined_by{trace::emit(op, type_of<Result>, ids[0], ids[1], ids[2])});
}

/// A traced variable or, behind a reference that an array returned, an element. Copying either makes a new variable.
template <number T>
class kernel_value {
public:
    explicit kernel_value(defined_by definition) : id_(definition.id) {
        if constexpr (std::is_enum_v<T>) trace::note_enum();
    }
    kernel_value() : kernel_value(T{}) {}
    kernel_value(const kernel_value& other) : id_(copy_of(other)) {}
    template <number Source>
    kernel_value(const kernel_value<Source>& source) : id_(copy_of(source)) {}
    template <number Source>
    kernel_value(Source source) : id_(copy_of(source)) {}

    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): a = a records a harmless statement.
    kernel_value& operator=(const kernel_value& source) {
        trace::write(id_, id_as<T>(source));
        return *this;
    }
    template <kernel_number Source>
    kernel_value& operator=(Source source) {
        trace::write(id_, id_as<T>(source));
        return *this;
    }

    template <kernel_number Source>
    ORIME_REFUSE("this value is const: pass .with(...) an array that may be written, or copy the value with auto")
    void operator=(Source) const;

    kernel_value& operator++() { return *this = *this + 1; }
    kernel_value& operator--() { return *this = *this - 1; }
    kernel_value operator++(int) { return exchange(*this + 1); }
    kernel_value operator--(int) { return exchange(*this - 1); }

    ORIME_REFUSE("C++ cannot branch on a kernel value: use orime::when for if, orime::select for ?:, "
                 "orime::range or orime::repeat_while for loops, and orime::min and orime::max for std's")
    explicit operator bool() const;
    // With one target type, a call such as std::sqrt picks an overload and shows this text, not an ambiguity.
    ORIME_REFUSE("a kernel value is no plain number: declare it with auto or orime::local, "
                 "convert it with orime::cast<T>, "
                 "and call orime::sqrt, orime::abs and the like, not std::sqrt or std::abs")
    operator double() const;
    ORIME_REFUSE("C++ cannot switch on a kernel value: write orime::when(x == label, ...) for each case")
    constexpr operator switch_operand() const {
        // clang ignores the attribute here.
        static_assert(!number<T>,
                      "C++ cannot switch on a kernel value: write orime::when(x == label, ...) for each case");
        return {};
    }
    ORIME_REFUSE("a kernel value has no address: bind it with auto&, or pass the array and the index")
    void operator&() const;

    [[nodiscard]] value_id id() const { return id_; }

private:
    template <class Source>
    static value_id copy_of(const Source& source) {
        return trace::emit(opcode::copy, type_of<T>, id_as<T>(source));
    }

    template <class Source>
    kernel_value exchange(const Source& next) {
        const kernel_value old = *this;
        *this = next;
        return old;
    }

    value_id id_;
};

#define ORIME_UNARY(symbol, code)                                                                                      \
    template <number T>                                                                                                \
    auto operator symbol(const kernel_value<T>& a)->kernel_value<decltype(symbol T{})> {                               \
        return traced_call<decltype(symbol T{})>(opcode::code, a);                                                     \
    }
ORIME_UNARY(+, copy)
ORIME_UNARY(-, negate)
ORIME_UNARY(~, bit_not)
ORIME_UNARY(!, logical_not)
#undef ORIME_UNARY

// Plain numbers are taken by value throughout: a reference would make a kernel capture a local constexpr variable.
#define ORIME_OVERLOAD(symbol, code, operand_type, left, right)                                                        \
    template <number A, number B>                                                                                      \
    auto operator symbol(left a, right b) {                                                                            \
        return traced_call<decltype(std::declval<A>() symbol std::declval<B>()), operand_type>(opcode::code, a, b);    \
    }
#define ORIME_BINARY(symbol, code, operand_type)                                                                       \
    ORIME_OVERLOAD(symbol, code, operand_type, const kernel_value<A>&, const kernel_value<B>&)                         \
    ORIME_OVERLOAD(symbol, code, operand_type, const kernel_value<A>&, B)                                              \
    ORIME_OVERLOAD(symbol, code, operand_type, A, const kernel_value<B>&)

#define ORIME_ARITHMETIC(symbol, code)                                                                                 \
    ORIME_BINARY(symbol, code, decltype(std::declval<A>() symbol std::declval<B>()))                                   \
    template <number T, kernel_number B>                                                                               \
    kernel_value<T>& operator symbol##=(kernel_value<T>& a, B b) {                                                     \
        return a = a symbol b;                                                                                         \
    }                                                                                                                  \
    template <number T, number U>                                                                                      \
    ORIME_REFUSE("a plain variable cannot take a kernel value: declare it as auto sum = orime::local(i, 0.0)")         \
    T& operator symbol##=(T&, const kernel_value<U>&);
ORIME_ARITHMETIC(+, add)
ORIME_ARITHMETIC(-, subtract)
ORIME_ARITHMETIC(*, multiply)
ORIME_ARITHMETIC(/, divide)
ORIME_ARITHMETIC(%, remainder)
ORIME_ARITHMETIC(&, bit_and)
ORIME_ARITHMETIC(|, bit_or)
ORIME_ARITHMETIC(^, bit_xor)
ORIME_ARITHMETIC(<<, shift_left)
ORIME_ARITHMETIC(>>, shift_right)
#undef ORIME_ARITHMETIC

#define ORIME_COMPARISON(symbol, code) ORIME_BINARY(symbol, code, decltype(arithmetic_t<A>{} + arithmetic_t<B>{}))
ORIME_COMPARISON(<, less)
ORIME_COMPARISON(<=, less_equal)
ORIME_COMPARISON(>, greater)
ORIME_COMPARISON(>=, greater_equal)
ORIME_COMPARISON(==, equal)
ORIME_COMPARISON(!=, not_equal)
#undef ORIME_COMPARISON
#undef ORIME_BINARY
#undef ORIME_OVERLOAD

template <class A, class B>
    requires traced_operands<A, B>
ORIME_REFUSE("&& cannot skip a kernel value: write (a) & (b) for two conditions, (n != 0) & (b) for a number n, "
             "or nest orime::when")
kernel_value<bool>
operator&&(const A&, const B&);

template <class A, class B>
    requires traced_operands<A, B>
ORIME_REFUSE("|| cannot skip a kernel value: write (a) | (b) for two conditions, (n != 0) | (b) for a number n, "
             "or nest orime::when")
kernel_value<bool>
operator||(const A&, const B&);

/// The number T, traced if any of the Sources is traced, and otherwise plain.
template <number T, class... Sources>
using like = std::conditional_t<(traced<Sources> || ...), kernel_value<T>, T>;

/// A static_cast for both plain and traced numbers.
template <number T, kernel_number Source>
ORIME_INLINE inline like<T, Source> convert(const Source& source) {
    return static_cast<like<T, Source>>(source);
}

} // namespace orime::detail

namespace orime {

/// The plain type of a kernel value, or of the elements of an array argument.
template <class T>
using value_t = detail::plain<T>;

} // namespace orime

/// Without this, std::numeric_limits<decltype(x)>::max() would be 0 in the traced form.
template <class T>
struct std::numeric_limits<orime::detail::kernel_value<T>> : std::numeric_limits<T> {};

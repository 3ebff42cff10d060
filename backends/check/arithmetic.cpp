#include "backends/check/arithmetic.hpp"

#include "backends/check/fault.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace orime::detail::check {
namespace {

using bits = std::uint64_t;

/// Calls `use` with a zero of the C++ type.
template <class Use>
auto with_type(number_type type, const Use& use) {
    switch (type) {
    case number_type::boolean: return use(bool{});
    case number_type::i8: return use(std::int8_t{});
    case number_type::u8: return use(std::uint8_t{});
    case number_type::i16: return use(std::int16_t{});
    case number_type::u16: return use(std::uint16_t{});
    case number_type::i32: return use(std::int32_t{});
    case number_type::u32: return use(std::uint32_t{});
    case number_type::i64: return use(std::int64_t{});
    case number_type::u64: return use(std::uint64_t{});
    case number_type::f32: return use(float{});
    default: return use(double{});
    }
}

/// `Function` takes one to three numbers of type T, and captures nothing.
template <number T, class Function>
operation on(Function /*function*/) {
    return [](bits a, [[maybe_unused]] bits b, [[maybe_unused]] bits c) {
        if constexpr (std::invocable<Function, T>)
            return to_bits(Function{}(from_bits<T>(a)));
        else if constexpr (std::invocable<Function, T, T>)
            return to_bits(Function{}(from_bits<T>(a), from_bits<T>(b)));
        else
            return to_bits(Function{}(from_bits<T>(a), from_bits<T>(b), from_bits<T>(c)));
    };
}

[[noreturn]] void overflow(std::int64_t a, char symbol, std::int64_t b, std::size_t bytes) {
    throw fault{fmt::format("overflows a signed integer of {} bits with {} {} {}", 8 * bytes, a, symbol, b),
                "; use a wider type, or an unsigned one to wrap around"};
}

template <char Symbol, std::integral T>
T exactly(T a, T b) {
    T result = 0;
    const bool wraps = Symbol == '+'   ? __builtin_add_overflow(a, b, &result)
                       : Symbol == '-' ? __builtin_sub_overflow(a, b, &result)
                                       : __builtin_mul_overflow(a, b, &result);
    if constexpr (std::is_signed_v<T>)
        if (wraps) overflow(a, Symbol, b, sizeof(T));
    return result;
}

template <char Symbol, std::integral T>
T divided(T a, T b) {
    if (b == 0) throw fault{fmt::format("divides an integer by zero, in {} {} 0,", a, Symbol)};
    if constexpr (std::is_signed_v<T>)
        if (a == std::numeric_limits<T>::min() && b == -1) overflow(a, Symbol, b, sizeof(T));
    return Symbol == '/' ? a / b : a % b;
}

template <std::integral T>
T shift_count(T count) {
    if (static_cast<bits>(count) >= 8 * sizeof(T))
        throw fault{fmt::format("shifts an integer of {} bits by {}", 8 * sizeof(T), count)};
    return count;
}

template <std::integral T>
operation arithmetic(opcode op) {
    switch (op) {
    case opcode::negate: return on<T>([](T a) { return exactly<'-'>(T{0}, a); });
    case opcode::bit_not: return on<T>([](T a) { return ~a; });
    case opcode::add: return on<T>([](T a, T b) { return exactly<'+'>(a, b); });
    case opcode::subtract: return on<T>([](T a, T b) { return exactly<'-'>(a, b); });
    case opcode::multiply: return on<T>([](T a, T b) { return exactly<'*'>(a, b); });
    case opcode::divide: return on<T>([](T a, T b) { return divided<'/'>(a, b); });
    case opcode::remainder: return on<T>([](T a, T b) { return divided<'%'>(a, b); });
    case opcode::shift_left: return on<T>([](T a, T b) { return a << shift_count(b); });
    case opcode::shift_right: return on<T>([](T a, T b) { return a >> shift_count(b); });
    default: return nullptr;
    }
}

template <std::floating_point T>
operation arithmetic(opcode op) {
    switch (op) {
    case opcode::negate: return on<T>(std::negate<T>{});
    case opcode::add: return on<T>(std::plus<T>{});
    case opcode::subtract: return on<T>(std::minus<T>{});
    case opcode::multiply: return on<T>(std::multiplies<T>{});
    case opcode::divide: return on<T>(std::divides<T>{});
    case opcode::sqrt: return on<T>([](T a) { return std::sqrt(a); });
    case opcode::fma: return on<T>([](T a, T b, T c) { return std::fma(a, b, c); });
    case opcode::abs: return on<T>([](T a) { return std::abs(a); });
    case opcode::floor: return on<T>([](T a) { return std::floor(a); });
    case opcode::ceil: return on<T>([](T a) { return std::ceil(a); });
    case opcode::trunc: return on<T>([](T a) { return std::trunc(a); });
    case opcode::round: return on<T>([](T a) { return std::round(a); });
    case opcode::rint: return on<T>([](T a) { return std::rint(a); });
    case opcode::copysign: return on<T>([](T a, T b) { return std::copysign(a, b); });
    default: return nullptr;
    }
}

/// C++ has promoted the operands, so T has at least 32 bits.
template <number T>
operation comparison_or_arithmetic(opcode op) {
    switch (op) {
    case opcode::less: return on<T>(std::less<T>{});
    case opcode::less_equal: return on<T>(std::less_equal<T>{});
    case opcode::greater: return on<T>(std::greater<T>{});
    case opcode::greater_equal: return on<T>(std::greater_equal<T>{});
    case opcode::equal: return on<T>(std::equal_to<T>{});
    case opcode::not_equal: return on<T>(std::not_equal_to<T>{});
    default: return arithmetic<T>(op);
    }
}

template <number To, number From>
To converted(From value) {
    if constexpr (std::floating_point<From> && std::integral<To> && !std::same_as<To, bool>) {
        using limits = std::numeric_limits<To>;
        const From past_high = std::ldexp(From{1}, limits::digits);
        if (!(std::trunc(value) >= static_cast<From>(limits::min()) && value < past_high))
            throw fault{
                fmt::format("converts {} to an integer of {} bits, which cannot hold it,", value, 8 * sizeof(To)),
                "; orime::cast saturates"};
    }
    return static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse)
}

operation conversion(number_type from, number_type to) {
    return with_type(from, [to]<class From>(From) {
        return with_type(to, []<class To>(To) { return on<From>([](From a) { return converted<To>(a); }); });
    });
}

operation on_any_type(opcode op) {
    switch (op) {
    case opcode::copy:
    case opcode::bit_cast: return on<bits>([](bits a) { return a; });
    case opcode::popcount: return on<bits>([](bits a) { return to_bits(std::popcount(a)); });
    case opcode::logical_not: return on<bits>(std::logical_not<bits>{});
    case opcode::bit_and: return on<bits>(std::bit_and<bits>{});
    case opcode::bit_or: return on<bits>(std::bit_or<bits>{});
    case opcode::bit_xor: return on<bits>(std::bit_xor<bits>{});
    case opcode::select: return on<bits>([](bits c, bits a, bits b) { return c != 0 ? a : b; });
    default: return nullptr;
    }
}

template <number T>
operation atomic_arithmetic(atomic_kind kind) {
    if (kind == atomic_kind::min)
        return on<T>([](T old, T value) { return value < old || std::isnan(value) ? value : old; });
    if (kind == atomic_kind::max)
        return on<T>([](T old, T value) { return old < value || std::isnan(value) ? value : old; });
    if constexpr (std::floating_point<T>)
        return on<T>(std::plus<T>{});
    else
        return on<T>([](T old, T value) { return static_cast<T>(to_bits(old) + to_bits(value)); });
}

} // namespace

operation operation_for(const ir::function& code, const ir::statement& next) {
    const number_type given = code[next.operands[0]].type;
    operation found = next.op == opcode::convert ? conversion(given, next.type) : on_any_type(next.op);
    if (found == nullptr)
        found = with_type(given, [&]<class T>(T) { return comparison_or_arithmetic<decltype(+T{})>(next.op); });
    if (found == nullptr)
        throw internal_error(fmt::format("the check device lacks operation {}", static_cast<int>(next.op)));
    return found;
}

operation atomic_operation(atomic_kind kind, number_type type) {
    switch (kind) {
    case atomic_kind::bit_and: return on_any_type(opcode::bit_and);
    case atomic_kind::bit_or: return on_any_type(opcode::bit_or);
    case atomic_kind::bit_xor: return on_any_type(opcode::bit_xor);
    case atomic_kind::exchange: return on<bits>([](bits, bits value) { return value; });
    case atomic_kind::compare_exchange:
        return on<bits>([](bits old, bits value, bits expected) { return old == expected ? value : old; });
    default: return with_type(type, [&]<class T>(T) { return atomic_arithmetic<decltype(+T{})>(kind); });
    }
}

std::int64_t add_exactly(std::int64_t a, std::int64_t b) { return exactly<'+'>(a, b); }

bool same_number(number_type type, bits a, bits b) {
    if (type == number_type::f32) return a == b || (std::isnan(from_bits<float>(a)) && std::isnan(from_bits<float>(b)));
    return a == b || (type == number_type::f64 && std::isnan(from_bits<double>(a)) && std::isnan(from_bits<double>(b)));
}

std::string number_text(number_type type, bits value) {
    return with_type(type, [value]<class T>(T) { return fmt::format("{}", +from_bits<T>(value)); });
}

} // namespace orime::detail::check

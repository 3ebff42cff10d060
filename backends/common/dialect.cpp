#include "backends/common/dialect.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace orime::detail {
namespace {

/// Prints in hexadecimal unless a few decimals are exact, so that neither rounding nor the locale can change the value.
template <class T>
std::string finite_literal(T value, std::string_view suffix) {
    const bool is_short = std::abs(value) < 65536 && value * 16 == std::trunc(value * 16);
    if (is_short) return fmt::format(fmt::runtime(std::signbit(value) ? "({:#}{})" : "{:#}{}"), double{value}, suffix);
    std::array<char, 32> digits{};
    char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value), std::chars_format::hex).ptr;
    const std::string magnitude = fmt::format("0x{}{}", std::string_view(digits.data(), end), suffix);
    return std::signbit(value) ? "(-" + magnitude + ")" : magnitude;
}

} // namespace

bool dialect::emulates(const ir::statement& next) const {
    if (!ir::is_floating(next.type)) return false;
    const exact_operations& exact = next.type == number_type::f32 ? exact_floats : exact_doubles;
    return (next.op == opcode::fma && !exact.fma) || (next.op == opcode::divide && !exact.divide) ||
           (next.op == opcode::sqrt && !exact.sqrt);
}

std::string_view type_name(number_type type) {
    constexpr std::array<std::string_view, 11> names = {"bool",           "signed char", "unsigned char", "short",
                                                        "unsigned short", "int",         "unsigned int",  "long",
                                                        "unsigned long",  "float",       "double"};
    return names[static_cast<std::size_t>(type)];
}

std::string_view stored_type_name(number_type type) {
    return type_name(type == number_type::boolean ? number_type::u8 : type);
}

std::string literal(number_type type, std::uint64_t bits, const dialect& language) {
    if (type == number_type::boolean) return bits != 0 ? "true" : "false";
    if (type == number_type::f32)
        return std::isfinite(from_bits<float>(bits)) ? finite_literal(from_bits<float>(bits), "f")
                                                     : fmt::format("{}((int){:#x}U)", language.bits_to_float, bits);
    if (type == number_type::f64)
        return std::isfinite(from_bits<double>(bits)) ? finite_literal(from_bits<double>(bits), "")
                                                      : fmt::format("{}((long){:#x}UL)", language.bits_to_double, bits);
    if (type == number_type::i32 && bits <= INT32_MAX) return fmt::format("{}", bits);
    if (type == number_type::i64 && bits <= INT64_MAX) return fmt::format("{}L", bits);
    if (type == number_type::u32) return fmt::format("{}U", bits);
    if (type == number_type::u64) return fmt::format("{}UL", bits);
    return fmt::format("(({}){:#x}UL)", type_name(type), bits);
}

std::string_view bit_cast_name(number_type result, const dialect& language) {
    if (ir::size_of(result) == 4) return ir::is_floating(result) ? language.bits_to_float : language.float_to_bits;
    return ir::is_floating(result) ? language.bits_to_double : language.double_to_bits;
}

} // namespace orime::detail

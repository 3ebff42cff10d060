// Common numbers cost one call to from_chars; other spellings and all mistakes take a slower path.
#include "solvers/io/line_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace orime::detail {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }
const char* end_of(std::string_view text) { return text.data() + text.size(); }

std::string_view without_plus(std::string_view number) {
    return number.starts_with('+') && !number.starts_with("+-") ? number.substr(1) : number;
}

// Fortran writes 1.5e3 as 1.5D+03, and drops the letter before three digits: 1.5-100.
std::string with_c_exponent(std::string_view number) {
    std::string text(number);
    const std::size_t letter = text.find_first_of("dDqQ");
    const std::size_t sign = text.find_last_of("+-");
    if (letter != std::string::npos)
        text[letter] = 'e';
    else if (sign != std::string::npos && sign > text.find('.') && sign + 4 == text.size() && is_digit(text[sign - 1]))
        text.insert(sign, 1, 'e');
    return text;
}

// from_chars gives no value outside the range, so it cannot tell 1e-400 from 1e400.
double round_to_zero_or_infinity(const std::string& number) {
    static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return strtod_l(number.c_str(), nullptr, c_locale);
}

} // namespace

line_fields::line_fields(const file_position& position, std::string_view line) : position_(&position), rest_(line) {
    skip_blanks();
}

void line_fields::skip_blanks() {
    while (!rest_.empty() && is_blank(rest_.front())) rest_.remove_prefix(1);
}

bool line_fields::advance_if_field_ends(const char* end) {
    if (end != end_of(rest_) && !is_blank(*end)) return false;
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    skip_blanks();
    return true;
}

std::string_view line_fields::word() {
    const std::string_view text(rest_.begin(), std::find_if(rest_.begin(), rest_.end(), is_blank));
    advance_if_field_ends(end_of(text));
    return text;
}

std::string_view line_fields::required_word(std::string_view role) {
    if (at_end()) position_->fail(fmt::format("the {} is missing", role));
    return word();
}

std::int64_t line_fields::integer(std::string_view role) {
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), end_of(rest_), value);
    return error == std::errc{} && advance_if_field_ends(end) ? value : unusual_integer(role);
}

std::int64_t line_fields::unusual_integer(std::string_view role) {
    const std::string_view field = required_word(role);
    const std::string_view digits = without_plus(field);
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.data(), end_of(digits), value);
    if (error == std::errc::invalid_argument || end != end_of(digits)) {
        const bool delimited = field.find_first_of(",;") != std::string_view::npos;
        position_->fail(fmt::format("the {} {} is not an integer{}", role, excerpt(field),
                                    delimited ? "; separate fields with spaces, not commas or semicolons" : ""));
    }
    if (error != std::errc{}) position_->fail(fmt::format("the {} {} does not fit in 64 bits", role, excerpt(field)));
    return value;
}

double line_fields::real() {
    double value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), end_of(rest_), value);
    return error == std::errc{} && std::isfinite(value) && advance_if_field_ends(end) ? value : unusual_real();
}

double line_fields::unusual_real() {
    const std::string_view field = required_word("value");
    const auto refuse = [&](std::string_view cause) {
        position_->fail(fmt::format("the value {} {}", excerpt(field), cause));
    };
    if (field.find(',') != std::string_view::npos)
        refuse("has a comma; write numbers with a decimal point and no thousands separator");

    const std::string text = with_c_exponent(without_plus(field));
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), end_of(text), value);
    if (error == std::errc::invalid_argument || end != end_of(text)) refuse("is not a number");
    if (!std::isfinite(value)) refuse("is not finite");
    if (error == std::errc::result_out_of_range) value = round_to_zero_or_infinity(text);
    if (std::isinf(value)) refuse("is too large for a double");
    return value;
}

void line_fields::require_end(std::string_view last_role, std::string_view advice) {
    if (at_end()) return;
    position_->fail(
        fmt::format("unexpected {} after the {}{}{}", excerpt(word()), last_role, advice.empty() ? "" : "; ", advice));
}

std::optional<line_fields> next_data_line(line_reader& reader) {
    while (const std::optional<std::string_view> line = reader.next()) {
        const line_fields fields(reader, *line);
        if (fields.at_end()) continue;
        reader.count_text(0, 1);
        return fields;
    }
    return std::nullopt;
}

// Bytes outside ASCII are spelled out, so that a no-break space or a typographic minus shows for what it is.
std::string excerpt(std::string_view text) {
    constexpr std::size_t max_bytes = 40;
    std::string shown;
    for (const char c : text.substr(0, max_bytes))
        shown += c >= ' ' && c <= '~' ? std::string(1, c) : fmt::format("\\x{:02x}", static_cast<unsigned char>(c));
    return fmt::format("\"{}{}\"", shown, text.size() > max_bytes ? "..." : "");
}

} // namespace orime::detail

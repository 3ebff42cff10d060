// Nearly every line is plain numbers between blanks. Any other goes to line_fields, which knows all the spellings
// and all the mistakes.
#include "solvers/io/block_parser.hpp"

#include "solvers/io/line_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace orime::detail {
namespace {

std::int32_t read_index(const file_position& position, line_fields& fields, std::string_view role,
                        std::int64_t extent) {
    const std::int64_t index = fields.integer(role);
    if (index == 0) position.fail(fmt::format("the {} is 0, but Matrix Market indices start at 1", role));
    if (index < 0 || index > extent) position.fail(fmt::format("the {} {} is outside 1 to {}", role, index, extent));
    return static_cast<std::int32_t>(index - 1);
}

matrix_entry read_coordinate(const file_position& position, const matrix_header& header, line_fields& fields) {
    const matrix_entry entry{read_index(position, fields, "row index", header.rows),
                             header.is_vector ? 0 : read_index(position, fields, "column index", header.columns),
                             header.is_pattern ? 1 : fields.real()};
    if (header.is_pattern)
        fields.require_end("indices", "the banner says pattern, which has no values");
    else
        fields.require_end("value");
    if (header.symmetry == matrix_symmetry::skew && entry.row == entry.column && entry.value != 0)
        position.fail(fmt::format("entry ({0}, {0}) is {1}, but the diagonal of a skew-symmetric matrix is zero",
                                  entry.row + 1, entry.value));
    return entry;
}

matrix_entry read_entry(const file_position& position, const matrix_header& header, line_fields& fields) {
    if (!header.is_array) return read_coordinate(position, header, fields);
    const matrix_entry entry{0, 0, fields.real()};
    fields.require_end("value", "an array has one value on each line");
    return entry;
}

bool is_line_end(char c) { return c == '\n' || c == '\r'; }

const char* after_line_end(const char* end) { return end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1); }

void skip_blanks(const char*& next) {
    while (*next == ' ' || *next == '\t') ++next;
}

/// False unless blanks or the end of the line come next.
[[gnu::always_inline]] inline bool end_field(const char*& next) {
    if (*next == ' ' && next[1] > ' ') [[likely]] {
        ++next;
        return true;
    }
    const char* const field_end = next;
    skip_blanks(next);
    return next > field_end || is_line_end(*next);
}

template <class Number>
bool take_number(const char*& next, const char* end, Number& number) {
    const auto [stop, error] = std::from_chars(next, end, number);
    next = stop;
    return error == std::errc{};
}

[[gnu::always_inline]] inline bool take_index(const char*& next, const char* end, std::int64_t extent,
                                              std::int32_t& index) {
    std::uint32_t number = 0;
    if (!take_number(next, end, number) || number == 0 || number > extent) return false;
    index = static_cast<std::int32_t>(number - 1);
    return end_field(next);
}

/// Fills `output` until a line is not a plain and valid entry, and tells how far it got. The header is a copy, so that
/// no store can change it.
[[gnu::noinline, gnu::flatten]] std::size_t take_plain_entries(const char*& line, const char* text_end,
                                                               const matrix_header header,
                                                               std::span<matrix_entry> output) {
    const char* next = line;
    for (matrix_entry& target : output) {
        matrix_entry entry{0, 0, 1};
        if (*next <= ' ') skip_blanks(next);
        const bool is_plain =
            next < text_end &&
            (header.is_array || (take_index(next, text_end, header.rows, entry.row) &&
                                 (header.is_vector || take_index(next, text_end, header.columns, entry.column)))) &&
            (header.is_pattern || (take_number(next, text_end, entry.value) && std::isfinite(entry.value))) &&
            (header.symmetry != matrix_symmetry::skew || header.is_array || entry.row != entry.column);
        if (!is_plain) return static_cast<std::size_t>(&target - output.data());
        if (*next == '\n') [[likely]] {
            line = ++next;
        } else {
            skip_blanks(next);
            if (!is_line_end(*next)) return static_cast<std::size_t>(&target - output.data());
            line = next = after_line_end(next);
        }
        target = entry;
    }
    return output.size();
}

} // namespace

void block_parser::parse(std::string_view text, file_position position, std::int64_t expected) {
    constexpr std::size_t growth = 1024;
    const char* const text_end = text.data() + text.size();
    const bool lines_are_within_limit = text.size() <= max_line_bytes;
    const auto most = static_cast<std::size_t>(expected);
    count_ = 0;
    lines_ = 0;
    marks_.clear();

    for (const char* line = text.data(); line < text_end;) {
        if (count_ == entries_.size()) entries_.resize(count_ + growth);
        const auto output = std::span(entries_).first(std::min(entries_.size(), most)).subspan(count_);
        if (const std::size_t taken =
                lines_are_within_limit ? take_plain_entries(line, text_end, header_, output) : 0) {
            position.advance(static_cast<std::int64_t>(taken));
            count_entries(taken);
            continue;
        }

        const char* const end = std::find_if(line, text_end, is_line_end);
        const std::string_view whole_line(line, end);
        line = after_line_end(end);
        position.advance(1);
        position.require_line_within_limit(whole_line.size());
        line_fields fields(position, whole_line);
        if (fields.at_end()) {
            ++lines_;
            continue;
        }
        if (count_ == most)
            position.fail(fmt::format("surplus data: the file has more entries than the {} expected", header_.entries));
        entries_[count_] = read_entry(position, header_, fields);
        count_entries(1);
    }
}

void block_parser::count_entries(std::size_t count) {
    const bool follows_mark = !marks_.empty() && lines_ + 1 - marks_.back().line_number ==
                                                     static_cast<std::int64_t>(count_ - marks_.back().entry);
    if (header_.symmetry != matrix_symmetry::general && !follows_mark) marks_.push_back({count_, lines_ + 1});
    count_ += count;
    lines_ += static_cast<std::int64_t>(count);
}

} // namespace orime::detail

#include "solvers/io/plain_table.hpp"

#include "solvers/io/line_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

constexpr std::string_view cell_padding = " \t\"";

bool starts_with_number(std::string_view line) {
    const std::size_t first = line.find_first_not_of(" \t\",;+-.");
    return first != std::string_view::npos && line[first] >= '0' && line[first] <= '9';
}

/// A row whose first cell is spoilt is no heading, and must get its own error.
bool is_heading(std::string_view line) {
    return !starts_with_number(line) && !starts_with_number(line.substr(line.find_last_of(",;\t") + 1));
}

void read_cells(const line_reader& reader, std::string_view line, char delimiter, std::vector<double>& values) {
    while (!line.empty()) {
        std::string_view cell = line.substr(0, line.find(delimiter));
        line.remove_prefix(std::min(cell.size() + 1, line.size()));
        cell.remove_prefix(std::min(cell.find_first_not_of(cell_padding), cell.size()));
        line_fields fields(reader, cell.substr(0, cell.find_last_not_of(cell_padding) + 1));
        values.push_back(fields.real());
        fields.require_end("value", "write numbers with a decimal point, and one kind of separator between them");
    }
}

void read_row(const line_reader& reader, std::string_view line, std::vector<double>& values) {
    for (const char delimiter : {';', ','})
        if (line.find(delimiter) != std::string_view::npos) return read_cells(reader, line, delimiter, values);
    for (line_fields fields(reader, line); !fields.at_end();) values.push_back(fields.real());
}

/// The line "1,5" holds one number or two.
bool may_have_decimal_comma(std::string_view line) {
    return std::ranges::count(line, ',') == 1 && line.find_first_of(".;") == std::string_view::npos &&
           line.find(", ") == std::string_view::npos;
}

} // namespace

number_table read_plain_table(line_reader& reader, std::string_view first_line, std::size_t most_values) {
    number_table table;
    bool is_ambiguous = true;
    for (std::optional<std::string_view> whole = first_line; whole; whole = reader.next()) {
        std::string_view line = whole->substr(0, whole->find_first_of("#%"));
        line = line.substr(0, line.find_last_not_of(" \t,;") + 1);
        if (line.empty()) continue;
        if (table.rows == 0 && is_heading(line)) {
            is_ambiguous = line.find(',') == std::string_view::npos;
            continue;
        }
        reader.count_text(0, 1);
        is_ambiguous = is_ambiguous && may_have_decimal_comma(line);
        read_row(reader, line, table.values);
        if (table.rows == 0) table.columns = table.values.size();
        const std::size_t count = table.values.size() - table.rows++ * table.columns;
        if (count != table.columns)
            reader.fail(fmt::format("the line has {} numbers, but the first has {}", count, table.columns));
        if (table.values.size() > most_values)
            reader.fail(fmt::format("there are more than the {} numbers that the matrix could use", most_values));
    }
    if (table.rows == 0) reader.fail("no line starts with a number");
    if (is_ambiguous)
        reader.fail(
            "each line's comma could be a decimal mark or a separator; write a decimal point, or a heading such "
            "as x,y");
    return table;
}

} // namespace orime::detail

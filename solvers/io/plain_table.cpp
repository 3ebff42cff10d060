#include "solvers/io/plain_table.hpp"

#include "solvers/io/line_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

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

/// A spreadsheet's error, such as #N/A or #DIV/0!, is a spoilt cell and no comment.
std::string_view without_comment(std::string_view line) {
    const std::string_view rest = line.substr(std::min(line.find_first_of("#%"), line.size()));
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\",;"));
    const bool is_error =
        word == "#N/A" || (word.size() > 4 && word[0] == '#' && word.find_first_of("!?") == word.size() - 1);
    if (!is_error) line.remove_suffix(rest.size());
    return line.substr(0, line.find_last_not_of(" \t,;") + 1);
}

std::vector<std::string_view> cells_of(const line_reader& reader, std::string_view line) {
    std::vector<std::string_view> cells;
    const char delimiter = line.find(';') != std::string_view::npos ? ';' : ',';
    if (line.find(delimiter) == std::string_view::npos) {
        line_fields fields(reader, line);
        for (std::string_view word = fields.word(); !word.empty(); word = fields.word()) cells.push_back(word);
        return cells;
    }
    while (!line.empty()) {
        std::string_view cell = line.substr(0, line.find(delimiter));
        line.remove_prefix(std::min(cell.size() + 1, line.size()));
        cell.remove_prefix(std::min(cell.find_first_not_of(cell_padding), cell.size()));
        cells.push_back(cell.substr(0, cell.find_last_not_of(cell_padding) + 1));
    }
    return cells;
}

double number_in(const line_reader& reader, std::string_view cell) {
    if (cell.starts_with('#')) reader.fail(fmt::format("the value {} is not a number", excerpt(cell)));
    line_fields fields(reader, cell);
    const double value = fields.real();
    fields.require_end("value", "write numbers with a decimal point, and one kind of separator between them");
    return value;
}

/// Holds the places of x, y and perhaps z among the cells of a heading.
struct axis_columns {
    std::vector<std::size_t> places;
    std::size_t cells = 0;

    [[nodiscard]] bool fit(std::span<const std::string_view> row) const { return row.size() == cells; }
};

/// A unit may follow an axis's name, as in "X (mm)".
std::optional<axis_columns> find_axes(std::span<const std::string_view> heading) {
    axis_columns found{{}, heading.size()};
    for (const std::string_view letters : {"xX", "yY", "zZ"}) {
        const auto names_it = [&](std::string_view cell) {
            return cell.find_first_of(letters) == 0 && (cell.size() == 1 || cell.find_first_of(" ([") == 1);
        };
        if (std::ranges::count_if(heading, names_it) > 1) return std::nullopt;
        const auto place = std::ranges::find_if(heading, names_it);
        if (place == heading.end()) break;
        found.places.push_back(static_cast<std::size_t>(place - heading.begin()));
    }
    return found.places.size() < 2 ? std::nullopt : std::optional(found);
}

/// The line "1,5" holds one number or two.
bool may_have_decimal_comma(std::string_view line) {
    return std::ranges::count(line, ',') == 1 && line.find_first_of(".;") == std::string_view::npos &&
           line.find(", ") == std::string_view::npos;
}

} // namespace

number_table read_plain_table(line_reader& reader, std::string_view first_line, std::size_t most_values,
                              table_columns wanted) {
    number_table table;
    bool is_ambiguous = true;
    std::optional<axis_columns> axes;
    std::size_t first_count = 0;
    for (std::optional<std::string_view> whole = first_line; whole; whole = reader.next()) {
        const std::string_view line = without_comment(*whole);
        if (line.empty()) continue;
        const std::vector<std::string_view> cells = cells_of(reader, line);
        const bool has_axes = axes && axes->fit(cells);
        if (table.rows == 0 && is_heading(line) && !(has_axes && starts_with_number(cells[axes->places[0]]))) {
            is_ambiguous = line.find(',') == std::string_view::npos;
            if (wanted == table_columns::axes && !has_axes) axes = find_axes(cells);
            continue;
        }
        reader.count_text(0, 1);
        is_ambiguous = is_ambiguous && may_have_decimal_comma(line);
        if (has_axes)
            for (const std::size_t place : axes->places) table.values.push_back(number_in(reader, cells[place]));
        else
            for (const std::string_view cell : cells) table.values.push_back(number_in(reader, cell));
        if (table.rows++ == 0) {
            table.columns = table.values.size();
            first_count = cells.size();
        }
        if (cells.size() != first_count)
            reader.fail(fmt::format("the line has {} numbers, but the first has {}", cells.size(), first_count));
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

#include "solvers/io/mirrored_pairs.hpp"

#include <orime/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <tuple>

namespace orime::detail {
namespace {

/// The row, the column and the place in the list of an entry outside the triangle that the file began in.
using stray = std::tuple<std::int32_t, std::int32_t, std::size_t>;

std::vector<stray> find_strays(std::span<const matrix_entry> entries) {
    std::vector<stray> strays;
    std::optional<bool> began_in_lower;
    for (std::size_t k = 0; k < entries.size(); ++k) {
        if (entries[k].row == entries[k].column) continue;
        const bool lower = entries[k].row > entries[k].column;
        if (!began_in_lower) began_in_lower = lower;
        if (lower != *began_in_lower) strays.emplace_back(entries[k].row, entries[k].column, k);
    }
    return strays;
}

std::int64_t line_of(const entry_list& list, std::size_t entry) {
    const line_mark& mark = *std::prev(std::ranges::upper_bound(list.marks, entry, {}, &line_mark::entry));
    return mark.line_number + static_cast<std::int64_t>(entry - mark.entry);
}

} // namespace

void refuse_mirrored_pairs(const file_position& file, const entry_list& list) {
    std::vector<stray> strays = find_strays(list.entries());
    if (strays.empty()) return;
    std::sort(strays.begin(), strays.end());
    for (const matrix_entry& entry : list.entries()) {
        const auto found = std::lower_bound(strays.begin(), strays.end(), stray{entry.column, entry.row, 0});
        if (found == strays.end()) continue;
        const auto [row, column, place] = *found;
        if (row != entry.column || column != entry.row) continue;
        const std::string cause =
            fmt::format("entries ({0}, {1}) and ({1}, {0}) are both stored, but a symmetric file holds "
                        "one triangle; remove the other, or change the banner to general",
                        row + 1, column + 1);
        if (!list.marks.empty()) file.fail_at(line_of(list, place), cause);
        throw input_error(fmt::format("{}: {}", file.path().string(), cause));
    }
}

} // namespace orime::detail

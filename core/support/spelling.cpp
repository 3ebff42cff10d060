#include <orime/detail/spelling.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

namespace orime::detail {
namespace {

/// The letters to insert, drop or change. The names are in lower case.
std::size_t edit_distance(std::string_view typed, std::string_view name) {
    std::vector<std::size_t> row(name.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const unsigned char letter : std::span(reinterpret_cast<const unsigned char*>(typed.data()), typed.size())) {
        std::size_t diagonal = row[0]++;
        for (std::size_t k = 1; k < row.size(); ++k) {
            const std::size_t changed = diagonal + (std::tolower(letter) == name[k - 1] ? 0 : 1);
            diagonal = row[k];
            row[k] = std::min({changed, row[k] + 1, row[k - 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string suggestion(std::string_view typed, std::span<const std::string_view> names) {
    constexpr std::size_t most_slips = 2, shortest_abbreviation = 5;
    const auto distance = [&](std::string_view name) {
        return typed.size() >= shortest_abbreviation && name.starts_with(typed) ? 0 : edit_distance(typed, name);
    };
    const auto nearest = std::ranges::min_element(names, {}, distance);
    if (nearest == names.end() || distance(*nearest) > most_slips || distance(*nearest) >= typed.size()) return "";
    return fmt::format("did you mean \"{}\"? ", *nearest);
}

} // namespace orime::detail

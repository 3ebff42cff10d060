// Guesses what a mistyped name was meant to be.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace orime::detail {

/// As in `did you mean "cuda"? `, or empty if no name is near.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

} // namespace orime::detail

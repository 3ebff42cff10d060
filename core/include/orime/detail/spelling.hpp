// Suggests the intended name for a mistyped one.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace orime::detail {

/// Returns a text such as `did you mean "cuda"? `, or an empty one if no name is close.
[[nodiscard]] std::string suggestion(std::string_view typed, std::span<const std::string_view> names);

} // namespace orime::detail

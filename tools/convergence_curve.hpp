// The residual after each iteration, as a table and as a picture.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace orime::command {

[[nodiscard]] std::string curve_as_csv(std::span<const double> residuals);

/// The title may be any bytes. Residuals that a logarithmic axis cannot show are left out.
[[nodiscard]] std::string curve_as_svg(std::span<const double> residuals, std::string_view title);

} // namespace orime::command

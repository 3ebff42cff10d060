#include "convergence_curve.hpp"

#include <boost/locale/encoding_utf.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace orime::command {
namespace {

constexpr double frame_left = 80, frame_top = 40, frame_width = 600, frame_height = 350;

// XML has no way to write control characters, or bytes that are not UTF-8.
std::string as_xml_text(std::string_view bytes) {
    using boost::locale::conv::utf_to_utf;
    std::u32string text = utf_to_utf<char32_t>(std::string(bytes));
    std::erase_if(text, [](char32_t code) { return code < U' ' || code == 0xFFFE || code == 0xFFFF; });
    return boost::property_tree::xml_parser::encode_char_entities(utf_to_utf<char>(text));
}

/// 1, 2 or 5 times a power of ten, for at most 8 ticks.
std::int64_t tick_step(std::int64_t span) {
    for (std::int64_t power = 1;; power *= 10)
        for (const int digit : {1, 2, 5})
            if (span <= 8 * digit * power) return digit * power;
}

struct curve_point {
    std::size_t iteration;
    double exponent;
};

/// The highest and the lowest of each column of pixels, so that a long solve gives a small file.
std::vector<curve_point> visible_points(std::span<const double> residuals) {
    const std::size_t stride = residuals.size() / static_cast<std::size_t>(frame_width) + 1;
    std::vector<curve_point> points;
    for (std::size_t first = 0; first < residuals.size(); first += stride) {
        const std::span column = residuals.subspan(first, std::min(stride, residuals.size() - first));
        const auto [low, high] = std::ranges::minmax_element(column);
        for (const auto place : {std::min(low, high), std::max(low, high)})
            if (const double exponent = std::log10(*place); std::isfinite(exponent))
                points.push_back({first + static_cast<std::size_t>(place - column.begin()), exponent});
    }
    return points;
}

std::string grid_line(double x1, double y1, double x2, double y2) {
    return fmt::format(R"(<line x1="{:.1f}" y1="{:.1f}" x2="{:.1f}" y2="{:.1f}" stroke="#ddd"/>)"
                       "\n",
                       x1, y1, x2, y2);
}

std::string label(double x, double y, std::string_view text, std::string_view attributes = "") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)"
                       "\n",
                       x, y, attributes, as_xml_text(text));
}

} // namespace

std::string curve_as_csv(std::span<const double> residuals) {
    std::string text = "iteration,relative_residual\n";
    for (std::size_t k = 0; k < residuals.size(); ++k) text += fmt::format("{},{}\n", k, residuals[k]);
    return text;
}

std::string curve_as_svg(std::span<const double> residuals, std::string_view title) {
    const std::vector<curve_point> points = visible_points(residuals);
    std::int64_t highest = 0, lowest = -1;
    for (const curve_point& point : points) {
        highest = std::max<std::int64_t>(highest, std::lround(std::ceil(point.exponent)));
        lowest = std::min<std::int64_t>(lowest, std::lround(std::floor(point.exponent)));
    }
    const std::int64_t last = std::max<std::int64_t>(std::ssize(residuals) - 1, 1);
    const auto x_of = [&](auto iteration) {
        return frame_left + frame_width * static_cast<double>(iteration) / static_cast<double>(last);
    };
    const auto y_of = [&](auto exponent) {
        return frame_top + frame_height * (static_cast<double>(highest) - static_cast<double>(exponent)) /
                               static_cast<double>(highest - lowest);
    };
    constexpr double right = frame_left + frame_width, bottom = frame_top + frame_height;

    std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" width="720" height="440" viewBox="0 0 720 440")"
                      R"( font-family="sans-serif" font-size="13" text-anchor="middle">)"
                      "\n"
                      R"(<rect width="720" height="440" fill="white"/>)"
                      "\n";
    svg += label(frame_left + frame_width / 2, 24, title, R"(id="title" font-size="15")");
    svg += label(frame_left + frame_width / 2, bottom + 40, "iteration");
    svg += label(-frame_top - frame_height / 2, 22, "relative residual", R"x(transform="rotate(-90)")x");
    for (std::int64_t k = 0; k <= last; k += tick_step(last))
        svg += grid_line(x_of(k), frame_top, x_of(k), bottom) + label(x_of(k), bottom + 18, fmt::to_string(k));
    for (std::int64_t e = highest; e >= lowest; e -= tick_step(highest - lowest))
        svg += grid_line(frame_left, y_of(e), right, y_of(e)) +
               label(frame_left - 8, y_of(e) + 4, fmt::format("1e{}", e), R"(text-anchor="end")");
    svg += R"(<polyline fill="none" stroke="#0b5cad" stroke-width="1.5" stroke-linecap="round" points=")";
    for (const curve_point& point : points)
        svg += fmt::format("{:.1f},{:.1f} ", x_of(point.iteration), y_of(point.exponent));
    return svg + "\"/>\n</svg>\n";
}

} // namespace orime::command

// What the user asked for, parsed and checked.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>

namespace orime::command {

struct help_request {
    std::string text;
};

struct devices_request {
    bool json = false;
};

struct cg_request {
    std::string matrix; ///< A path, or the name of a generated matrix.
    std::optional<std::filesystem::path> rhs;
    std::optional<std::filesystem::path> x0;
    std::optional<std::filesystem::path> out;
    std::optional<std::filesystem::path> history;
    std::optional<std::filesystem::path> plot;
    std::optional<std::string> device; ///< Or "all".
    std::optional<double> rtol;
    std::optional<std::int64_t> max_iterations;
    std::string precision = "double"; ///< Or "float" or "double-float".
    bool jacobi = true;
    std::int64_t repeat = 1;
    bool json = false;
};

struct selftest_request {
    std::optional<std::string> device;
    bool benchmark = false;
    bool json = false;
};

using request = std::variant<help_request, devices_request, cg_request, selftest_request>;

/// Throws input_error for wrong usage.
[[nodiscard]] request parse_command_line(int argc, const char* const* argv);

} // namespace orime::command

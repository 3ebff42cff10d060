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

/// It serves "orime cg" and "orime bicgstab".
struct cg_request {
    std::string method = "cg"; ///< Or "bicgstab".
    std::string matrix;        ///< A path, or the name of a generated matrix.
    std::optional<std::filesystem::path> rhs;
    std::optional<std::filesystem::path> x0;
    std::optional<std::filesystem::path> near_null;
    std::optional<std::filesystem::path> coordinates;
    std::optional<std::filesystem::path> out;
    std::optional<std::filesystem::path> history;
    std::optional<std::filesystem::path> plot;
    std::optional<std::string> device; ///< Or "all".
    std::optional<double> rtol;
    double atol = 0;
    std::optional<std::int64_t> max_iterations;
    std::string precision = "double";      ///< Or "float" or "double-float".
    std::string preconditioner = "jacobi"; ///< Or "multigrid" or "none".
    std::string partition = "rows";        ///< Or "graph" or "blocks".
    std::int64_t repeat = 1;
    bool json = false;

    [[nodiscard]] bool is_cg() const { return method == "cg"; }
    [[nodiscard]] bool renumbers() const { return partition != "rows"; }
    [[nodiscard]] bool has_multigrid() const { return preconditioner == "multigrid"; }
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

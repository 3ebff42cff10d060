#include "cg_files.hpp"

#include "convergence_curve.hpp"
#include "core/support/atomic_file.hpp"

#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>

#include <vector>

namespace orime::command {
namespace {

namespace fs = std::filesystem;

bool would_replace(const fs::path& written, const fs::path& other) {
    std::error_code absent;
    if (fs::exists(written, absent))
        return fs::is_regular_file(written, absent) && fs::equivalent(written, other, absent);
    return fs::weakly_canonical(fs::absolute(written), absent) == fs::weakly_canonical(fs::absolute(other), absent);
}

void write_text(const fs::path& path, std::string_view text) {
    detail::atomic_file file(path);
    file.write(text);
    file.commit();
}

} // namespace

void check_destinations(const cg_request& arguments) {
    std::vector<std::pair<std::string_view, std::optional<fs::path>>> kept{
        {"the matrix", arguments.matrix},
        {"the right-hand side", arguments.rhs},
        {"the near-null vectors", arguments.near_null},
        {"the coordinates", arguments.coordinates}};
    const auto check = [&](std::string_view option, const std::optional<fs::path>& path, std::string_view role) {
        if (!path) return;
        detail::require_writable(*path);
        for (const auto& [other_role, other] : kept)
            if (other && would_replace(*path, *other))
                throw input_error(fmt::format("{}: {} would replace {}", path->string(), option, other_role));
        if (*path != "/dev/stdout") kept.emplace_back(role, path);
    };
    check("--out", arguments.out, "the solution");
    kept.emplace_back("the first guess", arguments.x0); // Only now: --out replaces it to continue a solve.
    check("--history", arguments.history, "the history");
    check("--plot", arguments.plot, "the plot");
}

void write_files(const cg_request& arguments, const cg_result& result, std::span<const double> x,
                 std::span<const double> history) {
    if (arguments.out && result.status != cg_status::not_finite) write_matrix_market_vector(*arguments.out, x);
    if (arguments.history) write_text(*arguments.history, curve_as_csv(history));
    if (arguments.plot)
        write_text(*arguments.plot, curve_as_svg(history, fs::path(arguments.matrix).filename().native()));
}

} // namespace orime::command

// "orime cg": loads a system, solves it, and reports the outcome and the times.
#include "commands.hpp"
#include "linear_system.hpp"
#include "output.hpp"
#include "timed_solve.hpp"

#include <orime/cg.hpp>
#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace orime::command {
namespace {

struct cg_report {
    cg_result result;
    std::int64_t rows = 0;
    std::int64_t nonzeros = 0;
    std::string device;
    int ranks = 1;
    std::string precision;
    double read_seconds = 0;
    double setup_seconds = 0;
    double solve_seconds = 0;
    std::string solution_hash;
};

// 64-bit FNV-1a.
std::string hash_bits(std::span<const double> values) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const std::byte byte : std::as_bytes(values)) hash = (hash ^ std::to_integer<unsigned>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

// --x0 is exempt: writing over it is how a solve is continued.
void check_destination(const std::filesystem::path& out, const cg_request& arguments) {
    require_writable(out);
    std::error_code absent;
    if (!std::filesystem::is_regular_file(out, absent)) return;
    if (std::filesystem::equivalent(out, arguments.matrix, absent))
        throw input_error(fmt::format("{}: --out would replace the matrix", out.string()));
    if (arguments.rhs && std::filesystem::equivalent(out, *arguments.rhs, absent))
        throw input_error(fmt::format("{}: --out would replace the right-hand side", out.string()));
}

nlohmann::ordered_json as_json(const cg_report& report) {
    return {{"status", to_string(report.result.status)},
            {"iterations", report.result.iterations},
            {"relative_residual", report.result.relative_residual}, // null if it is not finite
            {"rows", report.rows},
            {"nonzeros", report.nonzeros},
            {"device", report.device},
            {"ranks", report.ranks},
            {"precision", report.precision},
            {"read_seconds", report.read_seconds},
            {"setup_seconds", report.setup_seconds},
            {"solve_seconds", report.solve_seconds},
            {"solution_hash", report.solution_hash}};
}

std::string as_text(const cg_report& report) {
    return fmt::format(
        "status             {}\n"
        "iterations         {}\n"
        "relative residual  {:.3g}\n"
        "matrix             {} rows, {} nonzeros\n"
        "device             {}{}\n"
        "precision          {}\n"
        "seconds            {:.3g} to read, {:.3g} to set up, {:.3g} to solve\n"
        "solution hash      {}\n",
        to_string(report.result.status), report.result.iterations, report.result.relative_residual, report.rows,
        report.nonzeros, report.device, report.ranks > 1 ? fmt::format(", on the first of {} ranks", report.ranks) : "",
        report.precision, report.read_seconds, report.setup_seconds, report.solve_seconds, report.solution_hash);
}

std::string_view explain(cg_status status) {
    switch (status) {
    case cg_status::converged: break;
    case cg_status::iteration_limit: return "not converged; raise --max-iterations, or go on from --out with --x0";
    case cg_status::not_positive_definite: return "the matrix is not positive definite";
    case cg_status::stagnated: return "not converged; rounding keeps the residual above --rtol";
    case cg_status::not_finite: return "not converged; the solution overflowed";
    }
    return "converged";
}

// Ranks that differ in these would wait for each other for ever.
void require_same_request(const cg_request& own, ranks& team) {
    const std::size_t digest = std::hash<std::string>{}(
        fmt::format("{} {} {} {} {} {} {} {}", own.matrix, own.rhs.has_value(), own.x0.has_value(),
                    own.rtol.value_or(-1), own.max_iterations.value_or(-1), own.precision, own.jacobi, own.repeat));
    if (team.sum(team.in_turn(digest, [](std::size_t&) {}) != digest ? 1 : 0) > 0)
        throw input_error("the ranks were given different problems or options; only --device may differ");
}

void deliver(cg_report& report, std::span<const double> x, const cg_request& arguments) {
    report.solution_hash = hash_bits(x);
    const bool finite = std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); });
    if (arguments.out && finite) write_matrix_market_vector(*arguments.out, x);
    if (arguments.json)
        print_json(as_json(report));
    else
        print(as_text(report));
    if (report.result.converged()) return;
    const bool may_be_rounding = arguments.precision != "double" && report.result.status != cg_status::iteration_limit;
    print_message(fmt::format("{}: {}{}{}", arguments.matrix, explain(report.result.status),
                              may_be_rounding ? fmt::format(" in {}; try --precision double", arguments.precision) : "",
                              arguments.out && !finite ? "; --out was not written" : ""));
}

} // namespace

exit_code run(const cg_request& arguments, ranks& team) {
    // Mistakes in the options should not wait for a long read, nor bad files for every driver to start.
    require_same_request(arguments, team);
    team.agree([&] {
        if (arguments.out && team.is_first()) check_destination(*arguments.out, arguments);
    });
    std::optional<device> where;
    if (arguments.device || team.count() > 1) where = team.choose_device(arguments.device);

    cg_report report;
    const stopwatch reading;
    linear_system system = load_system(arguments, team);
    report.read_seconds = reading.seconds();
    report.rows = team.all_rows();
    report.nonzeros = team.sum(std::ssize(system.matrix.value));
    if (!where) where = team.choose_device(arguments.device);
    report.device = where->name();
    report.ranks = team.count();

    solution found = timed_solve(std::move(system), *where, arguments, team);
    report.result = found.result;
    report.precision = arguments.precision;
    report.setup_seconds = found.setup_seconds;
    report.solve_seconds = found.solve_seconds;
    const std::vector<double> x = team.gather(std::move(found.x));
    team.agree([&] {
        if (team.is_first()) deliver(report, x, arguments);
    });
    return report.result.converged() ? exit_code::success : exit_code::not_converged;
}

} // namespace orime::command

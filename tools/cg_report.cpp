#include "cg_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace orime::command {

namespace {

/// It is empty unless the solve was long, or the halo large. A multigrid's set-up and cycles cost as much as some 100
/// iterations.
std::string advice_for(const cg_report& report) {
    constexpr std::int64_t many_iterations = 200;
    const cg_status status = report.result.status;
    constexpr std::int64_t many_ghosts = 10'000;
    if (report.partition == "rows" && report.halo > std::max(many_ghosts, report.rows / report.ranks / 2))
        return "the halo is large; --partition graph, or blocks for a generated matrix, would shrink it";
    if (report.result.iterations < many_iterations || report.preconditioner == "multigrid" ||
        report.result.may_be_singular || status == cg_status::not_positive_definite || status == cg_status::not_finite)
        return {};
    return "--preconditioner multigrid may need far fewer iterations; for elasticity, give --coordinates too";
}

std::string levels_as_text(std::span<const multigrid_level> levels) {
    std::string text;
    for (int depth = 0; const auto& [rows, nonzeros] : levels)
        text += fmt::format("level {:<13}{} rows, {} nonzeros\n", depth++, rows, nonzeros);
    return text;
}

} // namespace

bool device_comparison::bits_agree() const {
    return std::ranges::all_of(runs, [&](const cg_report& run) {
        return run.result.status == cg_status::interrupted || (run.solution_hash == runs.front().solution_hash &&
                                                               run.result.iterations == runs.front().result.iterations);
    });
}

std::string explain(const cg_report& report) {
    const cg_result& result = report.result;
    const std::string& precision = report.precision;
    const std::string_view singular =
        result.may_be_singular
            ? "; the system may be singular, and b inconsistent with it: if the rows sum to zero, as "
              "in a pure Neumann problem, b must too"
            : "";
    const std::string narrow =
        precision == "double" ? "" : fmt::format("; {} may have too few digits, so try --precision double", precision);
    switch (result.status) {
    case cg_status::converged: break;
    case cg_status::iteration_limit:
        return fmt::format("not converged{}; raise --max-iterations, or go on from --out with --x0", singular);
    case cg_status::not_positive_definite:
        return fmt::format("the matrix is not positive definite{}{}", singular, narrow);
    case cg_status::stagnated:
        if (report.method != "cg")
            return fmt::format(
                "not converged; the residual has stopped falling, from rounding or because the matrix is singular{}",
                narrow);
        return fmt::format("not converged{}{}",
                           singular.empty() ? "; rounding keeps the residual above --rtol" : singular, narrow);
    case cg_status::not_finite:
        return fmt::format("not converged; the solution overflowed{}",
                           precision == "double" ? "" : "; try --precision double");
    case cg_status::breakdown:
        return fmt::format("not converged; the method broke down or diverged, so the matrix may be singular, or need "
                           "another --preconditioner{}",
                           narrow);
    case cg_status::interrupted: return "interrupted; go on from --out with --x0";
    }
    return "converged";
}

nlohmann::ordered_json as_json(const cg_report& report) {
    auto levels = nlohmann::ordered_json::array();
    for (const multigrid_level& level : report.levels)
        levels.push_back({{"rows", level.rows}, {"nonzeros", level.nonzeros}});
    return {{"status", to_string(report.result.status)},
            {"iterations", report.result.iterations},
            {"relative_residual", report.result.relative_residual}, // null if it is not finite
            {"rows", report.rows},
            {"nonzeros", report.nonzeros},
            {"device", report.device},
            {"ranks", report.ranks},
            {"partition", report.partition},
            {"halo", report.halo},
            {"method", report.method},
            {"preconditioner", report.preconditioner},
            {"levels", levels},
            {"precision", report.precision},
            {"read_seconds", report.read_seconds},
            {"setup_seconds", report.setup_seconds},
            {"solve_seconds", report.solve_seconds},
            {"solution_hash", report.solution_hash},
            {"advice", advice_for(report)}};
}

std::string as_text(const cg_report& report) {
    const std::string advice = advice_for(report);
    return fmt::format("status             {}\n"
                       "iterations         {}\n"
                       "relative residual  {:.3g}\n"
                       "matrix             {} rows, {} nonzeros\n{}"
                       "device             {}{}\n"
                       "precision          {}\n"
                       "seconds            {:.3g} to read, {:.3g} to set up, {:.3g} to solve\n"
                       "solution hash      {}\n{}",
                       to_string(report.result.status), report.result.iterations, report.result.relative_residual,
                       report.rows, report.nonzeros, levels_as_text(report.levels), report.device,
                       report.ranks > 1 ? fmt::format(", on the first of {} ranks\nlargest halo       {} rows",
                                                      report.ranks, report.halo)
                                        : "",
                       report.precision, report.read_seconds, report.setup_seconds, report.solve_seconds,
                       report.solution_hash, advice.empty() ? "" : fmt::format("advice             {}\n", advice));
}

nlohmann::ordered_json as_json(const device_comparison& comparison) {
    auto runs = nlohmann::ordered_json::array(), omitted = runs;
    for (const cg_report& run : comparison.runs) runs.push_back(as_json(run));
    for (const auto& [name, reason, has_failed] : comparison.omitted)
        omitted.push_back({{"device", name}, {"status", has_failed ? "failed" : "skipped"}, {"detail", reason}});
    return {{"bits_agree", comparison.bits_agree()}, {"runs", runs}, {"omitted", omitted}};
}

std::string as_text(const device_comparison& comparison) {
    const cg_report& first = comparison.runs.front();
    std::string text = fmt::format("{} rows, {} nonzeros, in {}\n", first.rows, first.nonzeros, first.precision);
    text += levels_as_text(first.levels);
    constexpr std::string_view row = "{:<10}{:>10}{:>11.3}{:>11.3}{:>11.3}  {:<18}{}\n";
    text += "device    iterations   residual  set-up, s   solve, s  solution hash     status\n";
    for (const cg_report& run : comparison.runs)
        text += fmt::format(row, run.device, run.result.iterations, run.result.relative_residual, run.setup_seconds,
                            run.solve_seconds, run.solution_hash, to_string(run.result.status));
    for (const auto& [name, reason, has_failed] : comparison.omitted)
        text += fmt::format("{:<10}{}: {}\n", name, has_failed ? "failed" : "skipped", reason);
    const auto finished = std::ranges::count_if(
        comparison.runs, [](const cg_report& run) { return run.result.status != cg_status::interrupted; });
    if (finished < 2) return text + "There are no two solutions to compare.\n";
    return text + (comparison.bits_agree() ? "The bits agree.\n" : "The bits differ.\n");
}

} // namespace orime::command

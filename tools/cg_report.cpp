#include "cg_report.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace orime::command {

bool device_comparison::bits_agree() const {
    return std::ranges::all_of(runs, [&](const cg_report& run) {
        return run.result.status == cg_status::interrupted || (run.solution_hash == runs.front().solution_hash &&
                                                               run.result.iterations == runs.front().result.iterations);
    });
}

std::string_view explain(cg_status status) {
    switch (status) {
    case cg_status::converged: break;
    case cg_status::iteration_limit: return "not converged; raise --max-iterations, or go on from --out with --x0";
    case cg_status::not_positive_definite: return "the matrix is not positive definite";
    case cg_status::stagnated: return "not converged; rounding keeps the residual above --rtol";
    case cg_status::not_finite: return "not converged; the solution overflowed";
    case cg_status::interrupted: return "interrupted; go on from --out with --x0";
    }
    return "converged";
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

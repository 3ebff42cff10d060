// "orime cg": loads a system, solves it, and reports the outcome and the times.
#include "commands.hpp"
#include "linear_system.hpp"
#include "output.hpp"

#include <orime/cg.hpp>
#include <orime/error.hpp>
#include <orime/matrix_market.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

namespace orime::command {
namespace {

struct cg_report {
    cg_result result;
    std::int64_t rows = 0;
    std::int64_t nonzeros = 0;
    std::string device;
    double read_seconds = 0;
    double setup_seconds = 0;
    double solve_seconds = std::numeric_limits<double>::infinity();
    std::string solution_hash;
};

class stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(clock::now() - start_).count(); }

private:
    using clock = std::chrono::steady_clock;
    clock::time_point start_ = clock::now();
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

cg_solver<double> make_solver(const csr_matrix& matrix, const device& where, const cg_request& arguments) {
    try {
        return cg_solver<double>(
            csr_view(matrix.row_start, matrix.column, matrix.value),
            {.preconditioner = arguments.jacobi ? preconditioner::jacobi : preconditioner::none, .device = where});
    } catch (const input_error& error) {
        throw input_error(fmt::format("{}: {}", arguments.matrix, error.what()));
    }
}

nlohmann::ordered_json as_json(const cg_report& report) {
    return {{"status", to_string(report.result.status)},
            {"iterations", report.result.iterations},
            {"relative_residual", report.result.relative_residual}, // null if it is not finite
            {"rows", report.rows},
            {"nonzeros", report.nonzeros},
            {"device", report.device},
            {"read_seconds", report.read_seconds},
            {"setup_seconds", report.setup_seconds},
            {"solve_seconds", report.solve_seconds},
            {"solution_hash", report.solution_hash}};
}

std::string as_text(const cg_report& report) {
    return fmt::format("status             {}\n"
                       "iterations         {}\n"
                       "relative residual  {:.3g}\n"
                       "matrix             {} rows, {} nonzeros\n"
                       "device             {}\n"
                       "seconds            {:.3g} to read, {:.3g} to set up, {:.3g} to solve\n"
                       "solution hash      {}\n",
                       to_string(report.result.status), report.result.iterations, report.result.relative_residual,
                       report.rows, report.nonzeros, report.device, report.read_seconds, report.setup_seconds,
                       report.solve_seconds, report.solution_hash);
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

} // namespace

exit_code run(const cg_request& arguments) {
    // Mistakes in the options should not wait for a long read, nor bad files for every driver to start.
    if (arguments.out) check_destination(*arguments.out, arguments);
    std::optional<device> where;
    if (arguments.device) where.emplace(*arguments.device);

    cg_report report;
    const stopwatch reading;
    linear_system system = load_system(arguments);
    report.read_seconds = reading.seconds();
    report.rows = system.matrix.rows;
    report.nonzeros = std::ssize(system.matrix.value);
    if (!where) where.emplace();
    report.device = where->name();

    const stopwatch setting_up;
    cg_solver<double> solver = make_solver(system.matrix, *where, arguments);
    report.setup_seconds = setting_up.seconds();
    system.matrix = {}; // The solver has its own copy.

    std::vector<double> x;
    const cg_options options{.rtol = arguments.rtol, .max_iterations = arguments.max_iterations};
    for (std::int64_t round = 0; round < arguments.repeat; ++round) {
        x = system.x0;
        const stopwatch solving;
        report.result = solver.solve(std::span<const double>(system.b), std::span<double>(x), options);
        report.solve_seconds = std::min(report.solve_seconds, solving.seconds());
    }
    report.solution_hash = hash_bits(x);

    const bool finite = std::all_of(x.begin(), x.end(), [](double value) { return std::isfinite(value); });
    if (arguments.out && finite) write_matrix_market_vector(*arguments.out, x);
    if (arguments.json)
        print_json(as_json(report));
    else
        print(as_text(report));
    if (report.result.converged()) return exit_code::success;
    print_message(fmt::format("{}: {}{}", arguments.matrix, explain(report.result.status),
                              arguments.out && !finite ? "; --out was not written" : ""));
    return exit_code::not_converged;
}

} // namespace orime::command

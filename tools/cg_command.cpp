// "orime cg" and "orime bicgstab": loads a system, solves it on one device or on all, and reports the outcome and the
// times.
#include "cg_files.hpp"
#include "cg_report.hpp"
#include "commands.hpp"
#include "linear_system.hpp"
#include "output.hpp"
#include "solution_hash.hpp"
#include "stopwatch.hpp"
#include "timed_solve.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace orime::command {
namespace {

// Ranks that differ in these would wait for each other for ever.
void require_same_request(const cg_request& own, ranks& comm) {
    const std::size_t digest = std::hash<std::string>{}(
        fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", own.method, own.partition, own.atol, own.matrix,
                    own.rhs.has_value(), own.x0.has_value(), own.rtol.value_or(-1), own.max_iterations.value_or(-1),
                    own.precision, own.preconditioner, own.repeat, own.history || own.plot));
    if (comm.sum(comm.fold_in_rank_order(digest, [](std::size_t&) {}) != digest ? 1 : 0) > 0)
        throw input_error("the ranks were given different problems or options; only --device may differ");
}

/// `report` is what is known before the solve.
cg_report solve_and_write(cg_report report, linear_system system, const device& where, const cg_request& arguments,
                          bool writes_files, ranks& comm) {
    solution found = timed_solve(std::move(system), where, arguments, comm);
    const std::vector<double> x = comm.gather(std::move(found.x));
    comm.agree([&] {
        if (comm.is_root() && writes_files) write_files(arguments, found.result, x, found.history);
    });
    report.result = found.result;
    report.halo = comm.largest_halo();
    report.levels = std::move(found.levels);
    report.device = where.name();
    report.setup_seconds = found.setup_seconds;
    report.solve_seconds = found.solve_seconds;
    report.solution_hash = hash_bits(x);
    return report;
}

void print_report(const auto& report, const cg_request& arguments) {
    if (arguments.json)
        print_json(as_json(report));
    else
        print(as_text(report));
}

void explain_failure(const cg_report& report, const cg_request& arguments) {
    const cg_status status = report.result.status;
    if (status == cg_status::converged) return;
    print_message(fmt::format("{}: {}{}", arguments.matrix, explain(report),
                              arguments.out && status == cg_status::not_finite ? "; --out was not written" : ""));
}

exit_code code_of(const cg_result& result) {
    if (result.status == cg_status::interrupted) return exit_code::interrupted;
    return result.converged() ? exit_code::success : exit_code::not_converged;
}

exit_code compare_devices(const cg_report& common, const linear_system& system, const cg_request& arguments,
                          ranks& comm) {
    device_comparison all;
    std::string failure;
    for (const device& where : devices()) {
        if (arguments.precision == "double" && !where.properties().has_doubles) {
            all.omitted.push_back({where.name(), "the device has no doubles", false});
            continue;
        }
        try {
            all.runs.push_back(solve_and_write(common, system, where, arguments, all.runs.empty(), comm));
            if (all.runs.back().result.status == cg_status::interrupted) break;
        } catch (const device_error& error) {
            all.omitted.push_back({where.name(), error.what(), true});
            failure = fmt::format("{} failed: {}", where.name(), error.what());
        }
    }
    if (all.runs.empty())
        throw device_error(failure.empty() ? "no device can solve it; see \"orime devices\"" : failure);
    print_report(all, arguments);
    if (!all.bits_agree()) {
        print_message("the devices gave different bits; see \"orime selftest\"");
        return exit_code::bits_differ;
    }
    if (!failure.empty()) throw device_error(failure);
    explain_failure(all.runs.back(), arguments);
    return code_of(all.runs.back().result);
}

} // namespace

exit_code run(const cg_request& arguments, ranks& comm) {
    // Mistakes in the options should not wait for a long read, nor bad files for every driver to start.
    require_same_request(arguments, comm);
    const bool on_all = arguments.device == "all";
    comm.agree([&] {
        if (on_all && comm.count() > 1) throw input_error("--device all is for one process, and not for several ranks");
        if (comm.is_root()) check_destinations(arguments);
    });
    std::optional<device> where;
    if (!on_all && (arguments.device || comm.count() > 1)) where = comm.choose_device(arguments.device);

    cg_report report;
    const stopwatch reading;
    linear_system system = load_system(arguments, comm);
    report.read_seconds = reading.seconds();
    report.rows = comm.global_rows();
    report.nonzeros = comm.sum(std::ssize(system.matrix.value));
    report.ranks = comm.count();
    report.partition = arguments.partition;
    report.method = arguments.method;
    report.preconditioner = arguments.preconditioner;
    report.precision = arguments.precision;
    if (on_all) return compare_devices(report, system, arguments, comm);

    if (!where) where = comm.choose_device(arguments.device);
    report = solve_and_write(report, std::move(system), *where, arguments, true, comm);
    comm.agree([&] {
        if (!comm.is_root()) return;
        print_report(report, arguments);
        explain_failure(report, arguments);
    });
    return code_of(report.result);
}

} // namespace orime::command

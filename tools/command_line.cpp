// Declares the options. CLI11 compiles slowly, so no other file includes it.
#include "command_line.hpp"

#include <orime/detail/spelling.hpp>
#include <orime/error.hpp>
#include <orime/version.hpp>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string_view>
#include <type_traits>

namespace orime::command {
namespace {

constexpr const char* examples = R"(Examples:
  orime devices
  orime selftest
  orime cg stencil27:64
  orime cg bcsstk14.mtx.gz --rhs b.mtx --out x.mtx --device opencl --rtol 1e-10
  orime cg mesh3:40 --device all
  orime cg beam.mtx --preconditioner multigrid --coordinates nodes.txt
  orime bicgstab flow.mtx --rhs b.mtx
  orime cg a.mtx --history residuals.csv --plot residuals.svg
  orime cg a.mtx --x0 x.mtx --out x.mtx    (goes on after Ctrl-C)

Exit codes: 0 success; 1 not converged, not positive definite, or other bits in selftest;
2 bad input or usage; 3 a device failure; 130 interrupted.)";

// CLI11's own conversions would take "" for 0, "010" for 8, and "nan" for a number.
template <class Number>
Number parse_number(std::string_view option, std::string_view text, Number least) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value) || value < least)
        throw input_error(fmt::format("{} needs {} of at least {}, not \"{}\"", option,
                                      std::is_integral_v<Number> ? "a 64-bit integer" : "a finite number", least,
                                      text));
    return value;
}

template <class Number, class Target>
CLI::Option* add_number(CLI::App& app, const std::string& name, Target& target, Number least, const std::string& help) {
    return app.add_option_function<std::string>(
        name, [name, least, &target](const std::string& text) { target = parse_number(name, text, least); }, help);
}

template <class Target>
CLI::Option* add_file(CLI::App& app, const std::string& name, Target& target, const char* meaning_of_dash,
                      const std::string& help) {
    const auto store = [name, meaning_of_dash, &target](const std::string& text) {
        if (text.empty()) throw input_error(fmt::format("{} needs a file name, not an empty one", name));
        target = text == "-" ? meaning_of_dash : text;
    };
    return app.add_option_function<std::string>(name, store, help)->type_name("FILE");
}

void add_device(CLI::App& app, std::optional<std::string>& target, const std::string& help) {
    app.add_option_function<std::string>(
           "--device", [&target](const std::string& name) { target = name; }, help)
        ->type_name("NAME");
}

void add_cg_options(CLI::App& app, cg_request& cg) {
    add_file(app, "MATRIX", cg.matrix, "/dev/stdin",
             "A Matrix Market file, gzipped or not; or stencil7:M, stencil27:M, mesh1:M or mesh3:M")
        ->type_name("")
        ->required();
    add_file(app, "--rhs", cg.rhs, "/dev/stdin", "The right-hand side b (default: A times a vector of ones)");
    add_file(app, "--x0", cg.x0, "/dev/stdin", "The first guess (default: zeros)");
    add_file(app, "--out", cg.out, "/dev/stdout", "Write x as a Matrix Market array");
    add_file(app, "--history", cg.history, "/dev/stdout", "Write each iteration's residual as CSV");
    add_file(app, "--plot", cg.plot, "/dev/stdout", "Draw those residuals as SVG");
    add_device(app, cg.device, R"(A name from "orime devices", or "all" to compare them)");
    add_number(app, "--rtol", cg.rtol, 0.0, "Converged means |b - A x| <= RTOL |b| (default: 1e-8, or 1e-4 in float)")
        ->type_name("RTOL");
    add_number(app, "--atol", cg.atol, 0.0, "It also means |b - A x| <= ATOL (default: 0)")->type_name("ATOL");
    add_number(app, "--max-iterations", cg.max_iterations, std::int64_t{0},
               "Give up after N iterations (default: 20 times the rows)")
        ->type_name("N");
    app.add_option("--preconditioner", cg.preconditioner, "(default: jacobi)")
        ->type_name("NAME")
        ->check(CLI::IsMember({"jacobi", "multigrid", "none"}));
    CLI::Option* near_null =
        add_file(app, "--near-null", cg.near_null, "/dev/stdin", "For multigrid: a column for each near-null vector");
    add_file(app, "--coordinates", cg.coordinates, "/dev/stdin", "For multigrid on elasticity: a line for each node")
        ->excludes(near_null);
    app.add_option("--partition", cg.partition,
                   "How MPI ranks share the rows; the last two renumber them (default: rows)")
        ->type_name("NAME")
        ->check(CLI::IsMember({"rows", "graph", "blocks"}));
    app.add_option("--precision", cg.precision, "The last two need no doubles on the device (default: double)")
        ->type_name("NAME")
        ->check(CLI::IsMember({"double", "float", "double-float"}));
    add_number(app, "--repeat", cg.repeat, std::int64_t{1}, "Solve N times and report the best time")->type_name("N");
    app.add_flag("--json", cg.json, "Print one JSON object");
}

/// Suggests a spelling for the first word that `app` did not know.
std::string guess_meaning(const CLI::App& app) {
    std::vector<std::string> names;
    for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
    for (const CLI::Option* option : app.get_options())
        for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    const std::vector<std::string> unknown = app.remaining();
    if (unknown.empty()) return "";
    return detail::suggestion(unknown.front().substr(0, unknown.front().find('=')),
                              std::vector<std::string_view>(names.begin(), names.end()));
}

void check_inputs(const cg_request& cg) {
    const std::array<std::optional<std::filesystem::path>, 5> inputs{cg.matrix, cg.rhs, cg.x0, cg.near_null,
                                                                     cg.coordinates};
    if (std::ranges::count(inputs, std::filesystem::path("/dev/stdin")) > 1)
        throw input_error("only one of MATRIX, --rhs, --x0, --near-null and --coordinates can be standard input");
    if (cg.renumbers() && cg.device == "all") throw input_error("--partition is for ranks, and --device all is not");
    if ((cg.near_null || cg.coordinates) && !cg.has_multigrid())
        throw input_error(
            fmt::format("{} needs --preconditioner multigrid", cg.near_null ? "--near-null" : "--coordinates"));
}

} // namespace

request parse_command_line(int argc, const char* const* argv) {
    CLI::App app("Solves sparse linear systems on GPUs and CPUs.", "orime");
    app.footer(examples);
    app.set_version_flag("--version",
                         fmt::format("orime {}.{}.{}\n", ORIME_VERSION_MAJOR, ORIME_VERSION_MINOR, ORIME_VERSION_PATCH),
                         "Print the version");
    app.require_subcommand(0, 1); // With a least of 1, CLI11 would not name a mistyped command.

    devices_request devices;
    CLI::App* devices_app = app.add_subcommand("devices", "List the devices, and say why any backend has none");
    devices_app->add_flag("--json", devices.json, "Print one JSON object");
    cg_request cg;
    CLI::App* cg_app = app.add_subcommand("cg", "Solve a symmetric definite A x = b by conjugate gradients");
    add_cg_options(*cg_app, cg);
    CLI::App* bicgstab_app = app.add_subcommand("bicgstab", "Solve an unsymmetric A x = b by BiCGStab");
    add_cg_options(*bicgstab_app, cg);
    selftest_request selftest;
    CLI::App* selftest_app = app.add_subcommand("selftest", "See whether each device gives the same bits");
    add_device(*selftest_app, selftest.device, "Test only this one");
    selftest_app->add_flag("--benchmark", selftest.benchmark, "Also time each device, for a few seconds");
    selftest_app->add_flag("--json", selftest.json, "Print one JSON object");

    try {
        app.parse(argc, argv);
    } catch (const CLI::CallForHelp&) {
        return help_request{app.help()};
    } catch (const CLI::CallForVersion& version) {
        return help_request{version.what()};
    } catch (const CLI::ParseError& error) {
        const CLI::App& meant = app.get_subcommands().empty() ? app : *app.get_subcommands().front();
        throw input_error(fmt::format("{}; {}see \"orime {}--help\"", error.what(), guess_meaning(meant),
                                      &meant == &app ? "" : meant.get_name() + " "));
    }
    check_inputs(cg);
    if (devices_app->parsed()) return devices;
    if (bicgstab_app->parsed()) cg.method = "bicgstab";
    if (cg_app->parsed() || bicgstab_app->parsed()) return cg;
    if (selftest_app->parsed()) return selftest;
    throw input_error(R"(give a command, "cg", "bicgstab", "devices" or "selftest"; see "orime --help")");
}

} // namespace orime::command

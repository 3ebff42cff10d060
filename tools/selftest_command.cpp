// "orime selftest": whether each device gives the bits that the check device gives.
#include "commands.hpp"
#include "output.hpp"
#include "selftest_cases.hpp"
#include "short_benchmark.hpp"

#include <orime/error.hpp>
#include <orime/version.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <numeric>

namespace orime::command {
namespace {

struct verdict {
    std::string_view status;
    std::string detail = {};
};

verdict judge(const selftest_case& trial, const device& where,
              std::optional<std::vector<std::uint64_t>>& expected) try {
    if (trial.needs_doubles && !where.properties().has_doubles) return {"skipped", "the device has no doubles"};
    if (!expected) expected = trial.run(device("check"));
    const std::vector<std::uint64_t> found = trial.run(where);
    const auto [theirs, ours] = std::ranges::mismatch(found, *expected);
    if (theirs == found.end()) return {"same"};
    const int count = std::inner_product(theirs, found.end(), ours, 0, std::plus{}, std::not_equal_to{});
    return {"differs", fmt::format("in {} of {} numbers; number {} is {:#x}, not {:#x}", count, found.size(),
                                   theirs - found.begin(), *theirs, *ours)};
} catch (const check_error& finding) {
    return {"differs", finding.what()};
} catch (const device_error& failure) {
    return {"failed", failure.what()};
}

/// Measures the device, and prints the figures unless the report is JSON.
nlohmann::ordered_json time_device(const device& where, bool is_json) try {
    nlohmann::ordered_json figures = nlohmann::ordered_json::array();
    for (const auto& [name, unit, value] : short_benchmark(where)) {
        figures.push_back({{"name", name}, {"value", value}, {"unit", unit}});
        if (!is_json) print(fmt::format("  {:<22}{:.1f} {}\n", name, value, unit));
    }
    return figures;
} catch (const device_error& failure) {
    print_message(fmt::format("{} was not timed: {}", where.name(), failure.what()));
    return nullptr;
}

} // namespace

exit_code run(const selftest_request& arguments) {
    const std::vector<device> chosen = arguments.device ? std::vector{device(*arguments.device)} : devices();
    if (chosen.empty()) throw device_error("there is no device to test; see \"orime devices\"");
    std::map<std::string_view, std::optional<std::vector<std::uint64_t>>> expected;
    std::map<std::string_view, int> counts;
    nlohmann::ordered_json results = nlohmann::ordered_json::array();
    nlohmann::ordered_json summaries = nlohmann::ordered_json::array();
    for (const device& where : chosen) {
        if (!arguments.json)
            print(fmt::format("{}  {}{}{}\n", where.name(), where.description(), where.driver().empty() ? "" : "; ",
                              where.driver()));
        std::string_view in_float = "same";
        std::string_view in_double = "same";
        for (const selftest_case& trial : selftest_cases()) {
            const auto [status, detail] = judge(trial, where, expected[trial.name]);
            ++counts[status];
            std::string_view& worst = trial.needs_doubles ? in_double : in_float;
            if (status != "same" && worst != "differs") worst = status;
            results.push_back({{"device", where.name()}, {"test", trial.name}, {"status", status}, {"detail", detail}});
            if (!arguments.json)
                print(fmt::format("  {:<22}{}{}{}\n", trial.name, status, detail.empty() ? "" : ": ", detail));
        }
        if (!arguments.json) print(fmt::format("  {:<22}float: {}, double: {}\n", "in all", in_float, in_double));
        summaries.push_back({{"name", where.name()},
                             {"description", where.description()},
                             {"driver", where.driver()},
                             {"float", in_float},
                             {"double", in_double}});
        if (arguments.benchmark && where != device("check"))
            summaries.back()["benchmark"] = time_device(where, arguments.json);
    }

    const bool passed = counts["differs"] + counts["failed"] == 0;
    if (arguments.json)
        print_json({{"passed", passed},
                    {"version", fmt::format("{}.{}.{}", ORIME_VERSION_MAJOR, ORIME_VERSION_MINOR, ORIME_VERSION_PATCH)},
                    {"devices", summaries},
                    {"results", results}});
    else if (passed)
        print("Every test that ran gave the bits of the check device.\n");
    if (passed) return exit_code::success;
    print_message(fmt::format("{} tests gave other bits, and {} failed to run", counts["differs"], counts["failed"]));
    return counts["differs"] > 0 ? exit_code::bits_differ : exit_code::device_failure;
}

} // namespace orime::command

// "orime selftest": whether each device gives the bits that the check device gives.
#include "commands.hpp"
#include "output.hpp"
#include "selftest_cases.hpp"

#include <orime/error.hpp>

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

} // namespace

exit_code run(const selftest_request& arguments) {
    const std::vector<device> chosen = arguments.device ? std::vector{device(*arguments.device)} : devices();
    if (chosen.empty()) throw device_error("there is no device to test; see \"orime devices\"");
    std::map<std::string_view, std::optional<std::vector<std::uint64_t>>> expected;
    std::map<std::string_view, int> counts;
    nlohmann::ordered_json results = nlohmann::ordered_json::array();
    for (const device& where : chosen) {
        if (!arguments.json) print(fmt::format("{}  {}\n", where.name(), where.description()));
        for (const selftest_case& trial : selftest_cases()) {
            const auto [status, detail] = judge(trial, where, expected[trial.name]);
            ++counts[status];
            results.push_back({{"device", where.name()}, {"test", trial.name}, {"status", status}, {"detail", detail}});
            if (!arguments.json)
                print(fmt::format("  {:<22}{}{}{}\n", trial.name, status, detail.empty() ? "" : ": ", detail));
        }
    }

    const bool passed = counts["differs"] + counts["failed"] == 0;
    if (arguments.json)
        print_json({{"passed", passed}, {"results", results}});
    else if (passed)
        print("Every test that ran gave the bits of the check device.\n");
    if (passed) return exit_code::success;
    print_message(fmt::format("{} tests gave other bits, and {} failed to run", counts["differs"], counts["failed"]));
    return counts["differs"] > 0 ? exit_code::bits_differ : exit_code::device_failure;
}

} // namespace orime::command

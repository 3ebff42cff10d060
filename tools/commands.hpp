// The commands, and the codes with which the program exits.
#pragma once

#include "command_line.hpp"
#include "ranks.hpp"

namespace orime::command {

enum class exit_code {
    success = 0,
    not_converged = 1,
    bits_differ = 1,
    bad_input = 2,
    device_failure = 3,
    interrupted = 130
};

[[nodiscard]] exit_code run(const devices_request& arguments);
[[nodiscard]] exit_code run(const cg_request& arguments, ranks& comm);
[[nodiscard]] exit_code run(const selftest_request& arguments);

} // namespace orime::command

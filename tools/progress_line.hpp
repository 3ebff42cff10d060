// One line of a terminal, which says how far a long task has come.
#pragma once

#include <functional>
#include <string>
#include <thread>

namespace orime::command {

/// While it lives, a thread shows what `describe` returns on standard error, if that is a terminal.
/// A quick task shows nothing, and the line is erased at the end.
class progress_line {
public:
    progress_line(bool wanted, std::function<std::string()> describe);

private:
    std::jthread painter_;
};

/// Gives a text such as ", about 3 min left", or an empty one if the fraction that is done tells nothing.
[[nodiscard]] std::string time_left(double seconds, double fraction_done);

} // namespace orime::command

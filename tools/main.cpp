// The orime command: runs one request, and turns each kind of failure into a message and an exit code.
#include "command_line.hpp"
#include "commands.hpp"
#include "output.hpp"

#include <orime/error.hpp>

#include <csignal>
#include <exception>
#include <new>
#include <variant>

namespace orime::command {
namespace {

exit_code run(const help_request& help) {
    print(help.text);
    return exit_code::success;
}

exit_code run_and_report(int argc, const char* const* argv) {
    try {
        return std::visit([](const auto& chosen) { return run(chosen); }, parse_command_line(argc, argv));
    } catch (const input_error& error) {
        print_message(error.what());
        return exit_code::bad_input;
    } catch (const std::bad_alloc&) {
        print_message("the problem is too large for this machine's memory");
        return exit_code::bad_input;
    } catch (const std::exception& error) {
        print_message(error.what());
        return exit_code::device_failure;
    }
}

} // namespace
} // namespace orime::command

int main(int argc, char** argv) {
    // A closed pipe or a limit on file size then fails the write, which gets a message and its clean-up.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    return static_cast<int>(orime::command::run_and_report(argc, argv));
}

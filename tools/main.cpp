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

using command::run;

exit_code run(const help_request& help, ranks& comm) {
    if (comm.is_root()) print(help.text);
    return exit_code::success;
}

/// The other commands are about a machine, so each rank speaks for its own.
template <class Request>
exit_code run(const Request& arguments, ranks& /*comm*/) {
    return run(arguments);
}

exit_code run_and_report(int argc, const char* const* argv) {
    auto comm = std::make_unique<ranks>();
    const auto fail = [&](std::string_view message, exit_code code) {
        comm->fail(message, static_cast<int>(code));
        return code;
    };
    try {
        comm = join_ranks();
        request asked;
        comm->agree([&] { asked = parse_command_line(argc, argv); });
        if (const auto* solve = std::get_if<cg_request>(&asked); solve != nullptr && solve->renumbers())
            become_a_rank(comm);
        const exit_code code = std::visit([&](const auto& chosen) { return run(chosen, *comm); }, asked);
        comm->finish();
        return code;
    } catch (const input_error& error) {
        return fail(error.what(), exit_code::bad_input);
    } catch (const std::bad_alloc&) {
        return fail("the problem is too large for this machine's memory", exit_code::bad_input);
    } catch (const std::exception& error) {
        return fail(error.what(), exit_code::device_failure);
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

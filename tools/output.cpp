// Checked writes to the standard streams.
#include "output.hpp"

#include "core/support/atomic_file.hpp"

#include <nlohmann/json.hpp>

#include <cerrno>
#include <cstdio>

namespace orime::command {

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        detail::refuse_write("standard output", errno);
}

void print_json(const nlohmann::ordered_json& object) {
    // A driver's or a path's bytes need not be UTF-8.
    print(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
}

void print_message(std::string_view message) {
    std::fprintf(stderr, "orime: %.*s\n", static_cast<int>(message.size()), message.data());
}

} // namespace orime::command

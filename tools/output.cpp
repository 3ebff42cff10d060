// Checked writes to the standard streams, and an early check of the solution's file.
#include "output.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace orime::command {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_write(std::string_view name, int error_number) {
    throw input_error(fmt::format("{}: cannot write: {}", name, std::generic_category().message(error_number)));
}

// A file is replaced by a new one in the folder where its links end. An open descriptor is written directly.
bool folder_takes_new_file(fs::path path) {
    std::error_code ignored;
    for (path = fs::absolute(path, ignored); fs::is_symlink(path, ignored);) {
        if (fs::equivalent(path.parent_path(), "/proc/self/fd", ignored)) return true;
        path = path.parent_path() / fs::read_symlink(path, ignored);
    }
    return access(path.parent_path().c_str(), W_OK | X_OK) == 0;
}

} // namespace

void print(std::string_view text) {
    if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
        refuse_write("standard output", errno);
}

void print_json(const nlohmann::ordered_json& object) {
    // A driver's or a path's bytes need not be UTF-8.
    print(object.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n');
}

void print_message(std::string_view message) {
    std::fprintf(stderr, "orime: %.*s\n", static_cast<int>(message.size()), message.data());
}

void require_writable(const fs::path& path) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error && error != std::errc::no_such_file_or_directory) refuse_write(path.native(), error.value());
    if (fs::is_directory(status)) refuse_write(path.native(), EISDIR);
    if (!fs::is_other(status) && !folder_takes_new_file(path)) refuse_write(path.native(), errno);
    if (fs::is_regular_file(status) && access(path.c_str(), W_OK) != 0) refuse_write(path.native(), errno);
}

} // namespace orime::command

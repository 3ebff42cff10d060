#include "lifter/driver/process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <fstream>
#include <sstream>

namespace orime::lifter {
namespace {

int status_of(words command, const posix_spawn_file_actions_t* actions) {
    std::vector<char*> arguments;
    for (std::string& word : command) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, arguments[0], actions, nullptr, arguments.data(), environ))
        throw std::runtime_error(fmt::format("could not run {}: {}", command[0], std::strerror(error)));
    int status = 0;
    waitpid(child, &status, 0);
    if (WIFSIGNALED(status))
        throw std::runtime_error(fmt::format("{} was ended: {}", command[0], strsignal(WTERMSIG(status))));
    return WEXITSTATUS(status);
}

} // namespace

void run(const words& command) {
    if (const int status = status_of(command, nullptr)) throw failed_command{status};
}

std::string output_of(const words& command) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> output(std::tmpfile(), std::fclose);
    if (!output) throw std::system_error(errno, std::generic_category(), "could not make a temporary file");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)> owner(
        &actions, posix_spawn_file_actions_destroy);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_adddup2(&actions, fileno(output.get()), stream);
    status_of(command, &actions);
    return read_file(fmt::format("/proc/self/fd/{}", fileno(output.get())));
}

scratch_folder::scratch_folder() {
    std::string name = std::filesystem::temp_directory_path() / "orime-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
        throw std::system_error(errno, std::generic_category(), "could not make " + name);
    path_ = name;
}

scratch_folder::~scratch_folder() {
    std::error_code ignored;
    if (std::getenv("ORIME_KEEP_LIFTED") == nullptr)
        std::filesystem::remove_all(path_, ignored);
    else
        std::fprintf(stderr, "orime-c++: its files are in %s\n", path_.c_str());
}

std::string scratch_folder::new_file(const std::string& name) { return path_ / fmt::format("{}_{}", ++files_, name); }

std::string read_file(const std::string& path) {
    const std::ifstream file(path);
    if (!file) throw std::system_error(errno, std::generic_category(), "could not read " + path);
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

void write_file(const std::string& path, std::string_view text) {
    if (!(std::ofstream(path) << text << std::flush))
        throw std::system_error(errno, std::generic_category(), "could not write " + path);
}

} // namespace orime::lifter

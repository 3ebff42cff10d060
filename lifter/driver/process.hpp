// Runs other programs, with no shell between.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace orime::lifter {

using words = std::vector<std::string>;

inline words operator+(words first, const words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

/// A program has failed, and has said why.
struct failed_command {
    int status;
};

/// Both throw std::runtime_error if the program cannot start. The first throws failed_command if it fails.
void run(const words& command);
/// Returns what it writes to standard output and standard error, whatever its status.
std::string output_of(const words& command);

/// It is removed with its contents, unless ORIME_KEEP_LIFTED is set.
class scratch_folder {
public:
    scratch_folder();
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder();

    /// Returns a new path in the folder, which ends with `name`.
    std::string new_file(const std::string& name);

private:
    std::filesystem::path path_;
    int files_ = 0;
};

std::string read_file(const std::string& path);
void write_file(const std::string& path, std::string_view text);

} // namespace orime::lifter

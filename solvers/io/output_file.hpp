// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

namespace orime::detail {

/// Writes a temporary file beside the target, and renames it on commit. Devices, FIFOs and the process's open
/// descriptors cannot be replaced, so they are written directly.
class output_file {
public:
    explicit output_file(const std::filesystem::path& path);
    output_file(const output_file&) = delete;
    output_file& operator=(const output_file&) = delete;
    ~output_file();

    void write(std::string_view text);
    void commit();

private:
    void open_temporary(unsigned mode);
    void check(bool succeeded) const;

    std::filesystem::path path_;      ///< As the caller spelled it, for messages.
    std::filesystem::path target_;    ///< With symbolic links followed.
    std::filesystem::path temporary_; ///< Empty unless there is one to remove.
    int descriptor_ = -1;
};

/// Throws input_error if an output_file is sure to fail. It changes nothing.
void require_writable(const std::filesystem::path& path);

[[noreturn]] void refuse_write(std::string_view name, int error_number);

} // namespace orime::detail

// A file that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

namespace orime::detail {

/// Writes a temporary file beside the target, and renames it on commit. Failures are thrown as input_error.
class atomic_file {
public:
    enum class purpose {
        /// Follows symbolic links, keeps the owner and the mode of an earlier file, and reaches the disk before the
        /// rename. Devices, FIFOs and the process's open descriptors cannot be replaced, so they are written directly.
        user_output,
        /// Replaces whatever has the name with a file of mode 0600, without waiting for the disk. The temporary is the
        /// name, a dot and six characters.
        cache_entry
    };

    explicit atomic_file(const std::filesystem::path& path, purpose use = purpose::user_output);
    atomic_file(const atomic_file&) = delete;
    atomic_file& operator=(const atomic_file&) = delete;
    ~atomic_file();

    void write(std::string_view text);
    void commit();

private:
    void open_temporary(unsigned mode);
    void check(bool succeeded) const;

    purpose use_;
    std::filesystem::path path_;      ///< As the caller spelled it, for messages.
    std::filesystem::path target_;    ///< With symbolic links followed.
    std::filesystem::path temporary_; ///< Empty unless there is one to remove.
    int descriptor_ = -1;
};

/// Throws input_error if an atomic_file is sure to fail. It changes nothing.
void require_writable(const std::filesystem::path& path);

[[noreturn]] void refuse_write(std::string_view name, int error_number);

} // namespace orime::detail

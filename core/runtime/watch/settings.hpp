// Reads the environment variables that ask Orime for reports.
#pragma once

#include <filesystem>

namespace orime::detail::watch {

struct requests {
    bool explain = false;
    bool profile = false;
    bool notify_launch = false;
    bool notify_copy = false;
    bool notify_region = false;
    bool notify_wait = false;
    bool stages_halos = false;
    std::filesystem::path timeline; ///< If it is empty, the profile is printed as a table.
    std::filesystem::path dump_folder;

    [[nodiscard]] bool watches_copies() const { return profile || notify_copy; }
    [[nodiscard]] bool watches_launches() const { return profile || notify_launch; }
};

/// Throws input_error for an unknown value, or a file that cannot be written.
requests read_environment();

inline const requests& settings() {
    static const requests& read_once = *new requests(read_environment()); // Exit handlers use it, so it is leaked.
    return read_once;
}

/// Writes a kernel's source into the folder that ORIME_DUMP names, if it names one.
void dump_source(std::string_view kernel, std::string_view extension, std::string_view source);

} // namespace orime::detail::watch

// What the fuzzers share. scripts/fuzz builds and runs them.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string_view>

namespace fuzz {

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline std::filesystem::path scratch_folder() {
    const char* folder = std::getenv("ORIME_FUZZ_SCRATCH");
    require(folder != nullptr);
    return folder;
}

inline void overwrite(const std::filesystem::path& file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
}

} // namespace fuzz

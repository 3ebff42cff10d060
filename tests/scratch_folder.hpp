// A folder that goes with its test, and whole files.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

namespace file_test {

namespace fs = std::filesystem;

class scratch_folder {
public:
    scratch_folder() {
        std::string name = fs::absolute(fs::temp_directory_path() / "orime-test-XXXXXX");
        REQUIRE(mkdtemp(name.data()) != nullptr);
        path_ = name;
    }
    scratch_folder(const scratch_folder&) = delete;
    scratch_folder& operator=(const scratch_folder&) = delete;
    ~scratch_folder() { fs::remove_all(path_); }

    [[nodiscard]] const fs::path& path() const { return path_; }
    [[nodiscard]] std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(path_), {}); }

    fs::path write(std::string_view bytes, const std::string& name = "a.mtx") {
        std::ofstream(path_ / name, std::ios::binary) << bytes;
        return path_ / name;
    }

private:
    fs::path path_;
};

inline std::string contents(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

} // namespace file_test

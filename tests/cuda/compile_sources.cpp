// Compiles every CUDA source in a folder with NVRTC, which needs no GPU.
#include "backends/cuda/compiler.hpp"

#include <orime/error.hpp>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <sstream>

int main(int argc, char** argv) {
    if (argc != 2) {
        std::cerr << "usage: orime_compile_cuda FOLDER\n";
        return 2;
    }
    std::optional<orime::detail::cuda::compiler> nvrtc;
    try {
        nvrtc.emplace(90, 13000);
    } catch (const orime::device_error& reason) {
        std::cout << "skipped: " << reason.what() << '\n';
        return 0;
    }

    int compiled = 0;
    int failed = 0;
    for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
        std::ostringstream source;
        source << std::ifstream(file.path()).rdbuf();
        try {
            ++(nvrtc->compile(source.str()).empty() ? failed : compiled);
        } catch (const orime::device_error& reason) {
            std::cout << file.path().string() << ": " << reason.what() << '\n';
            ++failed;
        }
    }
    std::cout << compiled << " kernels compiled, " << failed << " failed\n";
    return compiled > 0 && failed == 0 ? 0 : 1;
}

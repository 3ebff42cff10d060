// Compiles every CUDA source in a folder with NVRTC, which needs no GPU.
#include "backends/cuda/compiler.hpp"

#include <orime/error.hpp>

#include <boost/algorithm/string/replace.hpp>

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

    // Starting NVRTC costs a third as much as the average kernel, so it gets many at once, each in a namespace.
    constexpr int kernels_in_a_unit = 50;
    std::vector<std::string> units;
    int kernels = 0;
    for (const auto& file : std::filesystem::directory_iterator(argv[1])) {
        std::ostringstream source;
        source << std::ifstream(file.path()).rdbuf();
        if (kernels++ % kernels_in_a_unit == 0) units.emplace_back();
        const std::string own = std::to_string(kernels);
        // With #line, an error names the kernel's own file.
        units.back() += "namespace kernel_" + own + " {\n#line 1 \"" + file.path().filename().string() + "\"\n" +
                        boost::replace_first_copy(source.str(), " orime_", " orime_" + own) + "}\n";
    }

    int failed = 0;
    for (const std::string& unit : units) {
        try {
            failed += nvrtc->compile(unit).empty() ? 1 : 0;
        } catch (const orime::device_error& reason) {
            std::cout << reason.what() << '\n';
            ++failed;
        }
    }
    std::cout << kernels << " kernels in " << units.size() << " units, of which " << failed << " failed\n";
    return kernels > 0 && failed == 0 ? 0 : 1;
}

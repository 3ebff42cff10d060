// Compiles the sources that write_sources.cpp left in a folder, with the backends' own compilers and options.
// It needs no GPU. For HIP, it leaves each unit's code in the folder, as TARGET_N.hsaco.
#include "backends/cuda/compiler.hpp"
#include "backends/hip/compiler.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>

namespace {

using namespace orime::detail;

cuda_hip::compiler compiler_for(const std::string& target) {
    if (target.starts_with("sm_")) return cuda::make_compiler(std::stoi(target.substr(3)), 13000);
    const shared_library runtime = hip::load_runtime();
    cuda_hip::status (*const get_version)(int*) = runtime.function("hipRuntimeGetVersion");
    int version = 0;
    get_version(&version);
    return hip::make_compiler(runtime, version, target);
}

/// Starting a compiler costs more than most kernels do, so it gets many at once, each in a namespace.
std::vector<std::string> read_units(const std::filesystem::path& folder, std::string_view ending) {
    constexpr int kernels_in_a_unit = 100;
    std::vector<std::string> units;
    int kernels = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        if (file.path().extension() != ending) continue;
        std::ostringstream source;
        source << std::ifstream(file.path()).rdbuf();
        if (kernels++ % kernels_in_a_unit == 0) units.emplace_back();
        // With #line, an error names the kernel's own file.
        units.back() += fmt::format("namespace kernel_{} {{\n#line 1 \"{}\"\n{}}}\n", kernels,
                                    file.path().filename().string(), source.str());
    }
    fmt::print("{} kernels\n", kernels);
    return units;
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        fmt::print(stderr, "usage: orime_compile_sources FOLDER sm_90|gfx90a|...\n");
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    const std::string target = argv[2];
    const bool is_hip = target.starts_with("gfx");
    std::optional<cuda_hip::compiler> compiler;
    try {
        compiler = compiler_for(target);
        const std::vector<std::string> units = read_units(folder, is_hip ? ".hip" : ".cu");
        for (std::size_t k = 0; k < units.size(); ++k) {
            const std::string code = compiler->compile(units[k]);
            if (is_hip) std::ofstream(folder / fmt::format("{}_{}.hsaco", target, k), std::ios::binary) << code;
        }
        return units.empty() ? 1 : 0;
    } catch (const orime::device_error& reason) {
        fmt::print("{}{}\n", compiler ? "" : "skipped: ", reason.what());
        return compiler ? 1 : 0;
    }
}

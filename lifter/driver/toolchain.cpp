#include "lifter/driver/toolchain.hpp"

#include "lifter/llvm/api.hpp"

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>
#include <unistd.h>

namespace orime::lifter {
namespace {

constexpr int oldest_clang = 14;
constexpr int newest_clang_sought = 30;

words split(const std::string& text, const char* separators) {
    words parts;
    return boost::split(parts, text, boost::is_any_of(separators));
}

} // namespace

std::string find_clang() {
    if (const char* chosen = std::getenv("ORIME_CLANG"); chosen != nullptr && *chosen != '\0') return chosen;
    words names{"clang++"};
    for (int version = newest_clang_sought; version >= oldest_clang; --version)
        names.push_back(fmt::format("clang++-{}", version));
    const char* path = std::getenv("PATH");
    for (const std::string& name : names)
        for (const std::string& folder : split(path == nullptr ? "" : path, ":"))
            if (access((std::filesystem::path(folder) / name).c_str(), X_OK) == 0) return name;
    throw std::runtime_error("ordinary kernels need clang 14 or later: install it, or set ORIME_CLANG to its clang++");
}

void load_llvm_of(const std::string& clang) {
    // The name may be that of a wrapper, such as ccache's, so clang is asked where it really is.
    const words plan = split(output_of({clang, "-###", "-fsyntax-only", "-x", "c++", "-"}), "\"");
    const auto front_end = std::ranges::find(plan, "-cc1");
    if (front_end == plan.end())
        throw std::runtime_error(fmt::format("{} is not clang: set ORIME_CLANG to a clang++", clang));
    for (const std::string& line : split(output_of({"env", "LD_TRACE_LOADED_OBJECTS=1", *(front_end - 2)}), "\n")) {
        const std::size_t arrow = line.find(" => ");
        if (arrow != std::string::npos && (line.starts_with("\tlibLLVM.") || line.starts_with("\tlibLLVM-")))
            return llvm::load(line.substr(arrow + 4, line.rfind(" (") - arrow - 4));
    }
    throw std::runtime_error(
        fmt::format("{} has no shared libLLVM, which ordinary kernels need: set ORIME_CLANG to the "
                    "clang++ of your distribution, or of conda-forge",
                    clang));
}

words flags_from_gcc(const std::string& clang, words flags) {
    for (const std::string& line :
         split(output_of(words{clang, "-###", "-fsyntax-only", "-x", "c++", "-"} + flags), "\n"))
        if (line.find("error: unknown argument") != std::string::npos ||
            line.find("error: unsupported option") != std::string::npos)
            std::erase(flags, split(line, "'").at(1));
    std::erase_if(flags,
                  [](const std::string& flag) { return flag.starts_with("-Werror") || flag.starts_with("-flto"); });
    // g++'s -Wconversion leaves out the changes of sign.
    return words{"-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
                 "-Wno-bitwise-instead-of-logical"} +
           flags + words{"-Wno-sign-conversion"};
}

} // namespace orime::lifter

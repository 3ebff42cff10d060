// orime-c++ takes a compiler's arguments. Alone, it is clang with Orime's flags and the lifter. After
// `--launch CLANG LIST`, as orime_kernel_sources starts it, it takes over the files of the list from another compiler.
#include "lifter/driver/lift_file.hpp"
#include "lifter/driver/toolchain.hpp"

#include <boost/algorithm/string.hpp>

#include <sstream>

namespace orime::lifter {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view other_source_option = "--kernel-source=";

/// Each line has a path and that file's own flags, with tabs between them.
std::vector<kernel_source> read_list(const std::string& path) {
    std::vector<kernel_source> all;
    std::istringstream lines(read_file(path));
    for (std::string line; std::getline(lines, line);) {
        words parts;
        boost::split(parts, line, boost::is_any_of("\t"));
        if (fs::exists(parts[0])) all.push_back({parts[0], {parts.begin() + 1, parts.end()}});
    }
    return all;
}

void launch(const std::string& clang, const std::string& list, const words& whole) {
    const auto first_option = std::ranges::find_if(
        whole, [](const std::string& word) { return word.starts_with('-') || word.starts_with('@'); });
    compiler_command command(words(first_option, whole.end()));
    const std::vector<kernel_source> all = read_list(list);
    const auto is_compiled = [&](const kernel_source& next) { return fs::equivalent(next.path, command.sources[0]); };
    if (command.makes_no_code || command.sources.size() != 1 || std::ranges::none_of(all, is_compiled))
        return run(whole);
    if (const std::string& own = *(first_option - 1); own != clang) {
        command.flags = flags_from_gcc(clang, command.flags);
        command.lacks_llvm_openmp = own.find("clang") == std::string::npos &&
                                    std::ranges::count(command.flags, "-DORIME_LINKS_LLVM_OPENMP") == 0;
    }
    load_llvm_of(clang);
    lift_file(clang, command, all);
}

words package_flags(const std::string& kind) {
    constexpr std::string_view from_programs =
#include "package_path.inc"
        ;
    const fs::path file = fs::read_symlink("/proc/self/exe").parent_path() / from_programs;
    if (!fs::exists(file))
        throw std::runtime_error("install Orime to use it in a Makefile; in CMake, call orime_kernel_sources");
    const char* others = std::getenv("PKG_CONFIG_PATH");
    const words query{"env", "PKG_CONFIG_PATH=" + file.parent_path().string() + ":" + (others == nullptr ? "" : others),
                      "pkg-config", "orime"};
    run(query + words{"--print-errors", "--exists"});
    words flags;
    std::istringstream stream(output_of(query + words{kind}));
    for (std::string word; stream >> word;) {
        // pkg-config puts a backslash before a space in a path.
        if (!flags.empty() && flags.back().ends_with('\\'))
            flags.back().replace(flags.back().size() - 1, 1, " " + word);
        else
            flags.push_back(word);
    }
    if (kind == "--libs") flags.push_back("-Wl,-rpath," + file.parent_path().parent_path().lexically_normal().string());
    return flags;
}

void compile(words arguments) {
    std::vector<kernel_source> all;
    for (const std::string& word : arguments)
        if (word.starts_with(other_source_option)) all.push_back({word.substr(other_source_option.size())});
    std::erase_if(arguments, [](const std::string& word) { return word.starts_with(other_source_option); });
    const std::string clang = find_clang();
    if (arguments.empty() || arguments == words{"--version"} || arguments == words{"-v"})
        return run(words{clang} + arguments);

    const words own =
        words{"-std=c++20", "-Qunused-arguments", "-Wno-bitwise-instead-of-logical"} + package_flags("--cflags");
    const compiler_command command(own + arguments);
    if (command.makes_no_code || (command.sources.empty() && !command.links))
        return run(words{clang, "-DORIME_LIFTED_FILE=1"} + own + arguments);
    if (!command.links && command.sources.size() > 1 && !command.output.empty())
        throw std::runtime_error("-o cannot name the output of several files");
    for (const std::string& source : command.sources) all.push_back({source});
    if (!command.sources.empty()) load_llvm_of(clang);

    scratch_folder scratch;
    words linked = command.in_order;
    for (const std::string& source : command.sources) {
        compiler_command one = command;
        one.sources = {source};
        if (command.links) one.stage = {"-c"};
        if (command.links) one.output = scratch.new_file("kernels.o");
        if (one.output.empty())
            one.output = fs::path(source).filename().replace_extension(one.stage[0] == "-S" ? ".s" : ".o");
        lift_file(clang, one, all);
        std::ranges::replace(linked, source, one.output);
    }
    // A program must not mix two OpenMP runtimes, and LLVM's serves g++'s code too.
    if (std::ranges::count(linked, "-fopenmp") > 0)
        linked.insert(linked.begin(), "-Wl,--push-state,--no-as-needed,-lomp,--pop-state");
    if (command.links)
        run(words{clang, "-o", command.output.empty() ? "a.out" : command.output} + linked + package_flags("--libs"));
}

} // namespace
} // namespace orime::lifter

int main(int count, char** given) {
    using namespace orime::lifter;
    try {
        const words arguments(given + 1, given + count);
        if (arguments.size() > 3 && arguments[0] == "--launch")
            launch(arguments[1], arguments[2], words(arguments.begin() + 3, arguments.end()));
        else
            compile(arguments);
        return 0;
    } catch (const failed_command& failure) {
        return failure.status;
    } catch (const std::exception& reason) {
        std::fprintf(stderr, "orime-c++: error: %s\n", reason.what());
        return 1;
    }
}

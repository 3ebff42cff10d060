#include "lifter/driver/command.hpp"

#include <algorithm>
#include <iomanip>
#include <set>
#include <sstream>

namespace orime::lifter {
namespace {

const std::set<std::string> options_with_value{"-o",        "-x",       "-I",       "-D",          "-U",
                                               "-L",        "-l",       "-u",       "-z",          "-T",
                                               "-B",        "-MF",      "-MT",      "-MQ",         "-MJ",
                                               "-include",  "-imacros", "-isystem", "-iquote",     "-idirafter",
                                               "-isysroot", "-Xclang",  "-Xlinker", "-Xassembler", "-Xpreprocessor",
                                               "-mllvm",    "-target",  "--param",  "--sysroot",   "-include-pch"};
const std::set<std::string> source_endings{".cpp", ".cc", ".cxx", ".c++", ".cp", ".C", ".CPP"};

words expanded(const words& arguments) {
    words all;
    for (const std::string& word : arguments) {
        if (!word.starts_with('@')) {
            all.push_back(word);
            continue;
        }
        std::istringstream text(read_file(word.substr(1)));
        for (std::string next; text >> std::quoted(next);) all.push_back(next);
    }
    return all;
}

} // namespace

compiler_command::compiler_command(const words& arguments) {
    const words all = expanded(arguments);
    std::string language = "none";
    for (auto next = all.begin(); next != all.end(); ++next) {
        words own{*next};
        if (options_with_value.contains(*next) && next + 1 != all.end()) own.push_back(*++next);
        const std::string& word = own[0];
        const auto add_to = [&](words& list) { list = list + own; };
        makes_no_code |= word == "-E" || word == "-M" || word == "-MM" || word == "-fsyntax-only" ||
                         own.back().ends_with("c++-header");
        if (word.starts_with("-g") && !word.starts_with("-gno-") && !word.starts_with("-gz"))
            has_debug_info = word != "-g0";

        if (word.starts_with("-o")) {
            output = own.size() == 2 ? own[1] : word.substr(2);
        } else if (word.starts_with("-M") || word.starts_with("-Wp,-M")) {
            add_to(dependency_flags);
        } else if (word.starts_with("-x")) {
            language = own.size() == 2 ? own[1] : word.substr(2);
        } else {
            add_to(in_order);
            if (word == "-c" || word == "-S")
                add_to(stage);
            else if (word == "-include")
                add_to(forced_includes);
            else if (word.starts_with('-') && word != "-")
                add_to(flags);
            else if (language == "c++" || source_endings.contains(std::filesystem::path(word).extension()))
                add_to(sources);
        }
    }
    links = stage.empty() && !makes_no_code;
}

std::string value_of(const words& arguments, const std::string& option) {
    const auto found =
        std::ranges::find_if(arguments, [&](const std::string& word) { return word.starts_with(option); });
    if (found == arguments.end()) return {};
    return *found == option && found + 1 != arguments.end() ? *(found + 1) : found->substr(option.size());
}

} // namespace orime::lifter

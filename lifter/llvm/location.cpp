#include "lifter/llvm/location.hpp"

#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>

namespace orime::lifter {
namespace {

/// A scope is a function, whose operand 2 is its name, or a block, whose operand 1 is the scope around it.
std::string function_of(llvm::value scope) {
    std::vector<llvm::value> operands(llvm::GetMDNodeNumOperands(scope));
    llvm::GetMDNodeOperands(scope, operands.data());
    if (operands.size() == 2) return function_of(operands[1]);
    unsigned length = 0;
    const char* name = operands[2] == nullptr ? nullptr : llvm::GetMDString(operands[2], &length);
    return name == nullptr ? "" : std::string(name, length);
}

std::string file_of(llvm::metadata scope) {
    const auto text = [file = llvm::DIScopeGetFile(scope)](const char* (*part)(llvm::metadata, unsigned*)) {
        unsigned length = 0;
        const char* start = part(file, &length);
        return std::filesystem::path(std::string(start == nullptr ? "" : start, length));
    };
    // clang splits an absolute path where it parts from the working folder.
    static const std::filesystem::path working_folder = std::filesystem::current_path();
    const std::filesystem::path folder = text(llvm::DIFileGetDirectory);
    const std::filesystem::path file = text(llvm::DIFileGetFilename);
    return (folder == working_folder ? file : folder / file).lexically_normal();
}

bool is_in_library(const source_place& place) {
    constexpr std::array folders{"/usr/include/",  "/usr/local/include/", "/include/c++/",       "/lib/clang/",
                                 "include/orime/", "/Eigen/src/",         "orime_kernel_library"};
    return place.line == 0 || std::ranges::any_of(folders, [&](const char* folder) {
               return place.file.find(folder) != std::string::npos;
           });
}

/// The innermost call is first. An instruction that a pass has made takes the place of one that follows or uses it.
std::vector<source_place> chain_of(llvm::value instruction, bool may_borrow = true) {
    std::vector<source_place> chain;
    for (llvm::metadata at = llvm::InstructionGetDebugLoc(instruction); at != nullptr;
         at = llvm::DILocationGetInlinedAt(at)) {
        llvm::metadata scope = llvm::DILocationGetScope(at);
        chain.push_back({file_of(scope), llvm::DILocationGetLine(at),
                         function_of(llvm::MetadataAsValue(llvm::the_context, scope))});
    }
    if (!may_borrow) return chain;
    std::vector<llvm::value> others = llvm::users_of(instruction);
    for (llvm::value next = instruction; (next = llvm::GetNextInstruction(next)) != nullptr;) others.push_back(next);
    for (auto other = others.begin(); other != others.end() && std::ranges::all_of(chain, is_in_library); ++other)
        if (std::vector<source_place> found = chain_of(*other, false); !std::ranges::all_of(found, is_in_library))
            return found;
    return chain;
}

std::string error_text(llvm::value instruction, std::string_view action, std::string_view remedy) {
    const std::vector<source_place> chain = chain_of(instruction);
    const auto own = std::ranges::find_if_not(chain, is_in_library);
    std::string text = own == chain.end() ? "orime-c++" : fmt::format("{}:{}", own->file, own->line);
    text += fmt::format(": error: a kernel cannot {}\n", action);
    const auto outermost = std::ranges::find_if_not(chain.rbegin(), chain.rend(), is_in_library).base();
    for (auto caller = std::max(own, chain.begin() + (chain.empty() ? 0 : 1)); caller < outermost; ++caller)
        text += fmt::format("{}:{}: note: in {}, which is called here\n", caller->file, caller->line,
                            (caller - 1)->function);
    return text + fmt::format("note: {}", remedy);
}

} // namespace

source_place users_line(llvm::value instruction) {
    const std::vector<source_place> chain = chain_of(instruction, false);
    const auto own = std::ranges::find_if_not(chain, is_in_library);
    return own == chain.end() ? source_place{} : *own;
}

refusal::refusal(llvm::value instruction, std::string_view action, std::string_view remedy)
    : std::runtime_error(error_text(instruction, action, remedy)) {}

} // namespace orime::lifter

// Compiles one file of ordinary kernels: clang makes bitcode, the lifter adds each kernel's lifted form, and clang
// makes the object file.
#pragma once

#include "lifter/driver/command.hpp"

namespace orime::lifter {

/// A kernel may call the functions of this file. `flags` are those that the build gives to it alone.
struct kernel_source {
    std::string path;
    words flags = {};
};

/// `command` names one source and an output. `all` may list that source too.
/// Throws a refusal, a failed_command, or std::runtime_error.
void lift_file(const std::string& clang, const compiler_command& command, const std::vector<kernel_source>& all);

} // namespace orime::lifter

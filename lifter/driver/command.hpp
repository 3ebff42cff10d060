// Sorts the arguments of a compiler by the steps that need them.
#pragma once

#include "lifter/driver/process.hpp"

namespace orime::lifter {

struct compiler_command {
    /// It reads the arguments in each @file too.
    explicit compiler_command(const words& arguments);

    words sources; ///< These are the C++ files.
    std::string output;
    bool links = true;
    bool makes_no_code = false; ///< It only preprocesses or checks.
    bool has_debug_info = false;
    bool lacks_llvm_openmp = false; ///< The program will be linked to g++'s OpenMP runtime alone.
    words flags;
    words stage;            ///< It has -c or -S.
    words forced_includes;  ///< It has each -include with its file.
    words dependency_flags; ///< It has -MD and its kin.
    words in_order;         ///< It has all arguments but the output and the dependency flags.
};

/// Returns the value that follows an option, or an empty string.
std::string value_of(const words& arguments, const std::string& option);

} // namespace orime::lifter

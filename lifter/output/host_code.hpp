// Prints the C++ function that reads a kernel's captures at each launch.
#pragma once

#include "lifter/emit/lift.hpp"

namespace orime::lifter {

/// The generated file declares each of the host's globals under this name, until the two are linked.
std::string placeholder_name(std::size_t kernel, std::size_t global);

/// Prints `read_host`, and the declarations that it needs.
std::string print_host_code(const lifted& kernel, std::size_t number);

} // namespace orime::lifter

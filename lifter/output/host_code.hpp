// Prints the C++ function that reads a kernel's captures at each launch.
#pragma once

#include "lifter/emit/lift.hpp"

namespace orime::lifter {

/// The generated file declares each of the host's globals under this name, until the two are linked. With "_offset"
/// after it, it names the function of a capture's layout.
std::string placeholder_name(std::size_t kernel, std::size_t global);

/// Prints `read_host`, and declares what the kernel needs from the user's module.
std::string print_host_code(const lifted& kernel, std::size_t number);

} // namespace orime::lifter

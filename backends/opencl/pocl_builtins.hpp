// Declares the few built-in functions that generated kernels call, so that PoCL need not parse all of OpenCL's.
#pragma once

#include <string>
#include <string_view>

namespace orime::detail::opencl {

/// This build option defines the include guard of clang's opencl-c.h. PoCL reads that header twice for each kernel,
/// which takes longer than all the rest of most compilations.
inline constexpr std::string_view skip_builtins_option = " -D_OPENCL_H_";

/// Returns the source behind declarations that match the header's, so the binary is the same.
std::string with_builtins_declared(std::string_view source);

} // namespace orime::detail::opencl

// Joins the generated code to the user's module.
#pragma once

#include "lifter/emit/lift.hpp"

#include <span>

namespace orime::lifter {

/// If only another file has the function of a fixed layout, the native form finds that layout at run time instead.
void look_up_foreign_layouts(llvm::module host, lifted& kernel);

/// Consumes `generated`, and replaces each entry's call by the address of its lifted_kernel.
void link_kernels(llvm::module host, llvm::module generated, std::span<const kernel_entry> entries,
                  std::span<const lifted> kernels);

} // namespace orime::lifter

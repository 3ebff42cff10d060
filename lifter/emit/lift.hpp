// Translates one flattened kernel into a lifted_program.
#pragma once

#include "lifter/emit/captures.hpp"

namespace orime::lifter {

struct lifted {
    detail::lifted_program program;
    host_program host;
    host_values values; ///< The ids in `host` are of these.
    kernel_entry entry;
};

/// Throws a refusal for whatever it cannot carry over exactly.
lifted lift_kernel(llvm::module flattened, const kernel_entry& entry, const variable_names& names);

} // namespace orime::lifter

// Runs the analyses of one flattened function, and holds their results.
#pragma once

#include "lifter/analysis/shapes.hpp"

#include <unordered_set>

namespace orime::lifter {

struct kernel_facts {
    /// Throws a refusal if the function cannot be lifted.
    kernel_facts(llvm::value flattened, bool combines, const kernel_entry& kernel, const variable_names& names);

    /// Returns whether each of a pointer's targets is read on the host, or is null.
    [[nodiscard]] bool is_read_on_host(llvm::value pointer);
    /// Returns the host's value if the kernel sees that very value, and none that a device may have changed.
    std::optional<host_id> uniform_value(llvm::value given);

    llvm::value function;
    bool is_combine;
    const kernel_entry& entry;
    control_flow flow;
    host_values host;
    pointer_analysis pointers;
    std::vector<shape> shapes;
    std::unordered_set<llvm::value> without_signed_overflow; ///< LLVM marks these instructions `nsw`.

private:
    bool loads_only_host_numbers(llvm::value given);

    std::unordered_map<llvm::value, bool> is_of_host_numbers_;
};

} // namespace orime::lifter

// Makes a module in which each kernel is one function, with no calls but those that the lifter knows.
#pragma once

#include "lifter/prepare/entries.hpp"

#include <functional>
#include <span>

namespace orime::lifter {

/// A mutable global of another file that only that file can name gets this prefix.
inline constexpr std::string_view hidden_prefix = "orime.hidden ";

/// Returns a new module that defines the function with this symbol, or null.
using definition_finder = std::function<llvm::module(const std::string& symbol)>;

/// Leaves `host` as it is. No pass reassociates or contracts, and none that would destroy types or structure is run.
llvm::module flatten_kernels(llvm::module host, std::span<const kernel_entry> entries, const definition_finder& find);

} // namespace orime::lifter

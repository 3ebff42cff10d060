// Chooses the variant of a kernel's code that suits one launch. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/binding.hpp"

namespace orime::detail {

native_function native_for(const bound_step& work);

/// These give the members of a recipe.
void append_layouts(const bound_step& work, std::vector<arrangement>& layouts);
/// Index arithmetic in several dimensions can cost a GPU more than the memory it reaches, unless the extents are
/// constants. That takes a kernel for each shape, so it is only for large loops, and for their first few shapes.
std::map<int, std::uint64_t> find_constants(device_state& device, const bound_step& work);
bool suits_wide_groups(const device_traits& traits, const bound_step& reduction);

} // namespace orime::detail

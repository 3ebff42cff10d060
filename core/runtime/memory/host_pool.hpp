// Reuses the host memory of large arrays. The C library would give it back to the system, so a temporary that is made
// in each time step would fault on each of its pages again.
#pragma once

#include <cstddef>
#include <memory>

namespace orime::detail {

/// The blocks that are kept and those in use never take more together than those in use once did.
/// Call it with the runtime's lock. It throws as allocate_host does.
[[nodiscard]] std::shared_ptr<void> allocate_pooled(std::size_t bytes);

} // namespace orime::detail

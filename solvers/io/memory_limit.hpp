// How much memory the process could fill, so that a hopeless input is refused instead of killed half way.
#pragma once

#include <cstdint>

namespace orime::detail {

/// The least of the machine's memory, the container's limit and the process's own limits. The first two are
/// shared among `processes`.
[[nodiscard]] std::uint64_t memory_limit_bytes(int processes = 1);

} // namespace orime::detail

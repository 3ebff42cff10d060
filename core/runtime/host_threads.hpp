// How many of the pool's threads help with a transfer. Callers hold the runtime's lock.
#pragma once

#include <cstddef>
#include <functional>

namespace orime::detail {

inline constexpr std::size_t most_host_threads = 16;

/// Calls work(share, shares) for each share, on up to as many threads as `bytes` of copying pay for, and throws what
/// any of them threw.
void share_among_host_threads(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace orime::detail

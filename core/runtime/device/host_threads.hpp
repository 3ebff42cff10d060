// Shares the host's part of a transfer among the threads of the pool.
#pragma once

#include <cstddef>
#include <functional>

namespace orime::detail {

inline constexpr std::size_t most_host_threads = 16;

/// Calls work(share, shares) for each share, on as many threads as a copy of `bytes` is worth, and rethrows their
/// errors. It releases the runtime's lock meanwhile.
void share_among_host_threads(std::size_t bytes, const std::function<void(std::size_t, std::size_t)>& work);

} // namespace orime::detail

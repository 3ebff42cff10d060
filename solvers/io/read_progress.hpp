// How far the latest read has come, for another thread to show.
#pragma once

#include <atomic>

namespace orime::detail {

/// From 0 to 1.
inline constinit std::atomic<double> share_of_entries_read = 0;

} // namespace orime::detail

// How far the latest read has come, for another thread to show.
#pragma once

#include <atomic>

namespace orime::detail {

inline constinit std::atomic<double> fraction_of_entries_read = 0;

} // namespace orime::detail

// Provides the memory in which a reduction's leaves store their partial results.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail {

/// Appends a column of `leaves` words for each part of the result. They lie in `piece_results` if that is given, and
/// otherwise in new scratch memory.
void append_partials(device_state& device, bound_loop& reduction, std::int64_t leaves, storage* piece_results,
                     plan& result);

} // namespace orime::detail

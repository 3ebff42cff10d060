// The pipeline example against its serial form.
#pragma once

#include <orime/device.hpp>

namespace gangs {

/// Prints the row "pipeline". Throws if the two forms disagree with each other or with plain code.
void time_pipeline(const orime::device& device, std::size_t count, int rounds);

} // namespace gangs

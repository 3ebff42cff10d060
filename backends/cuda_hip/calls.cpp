#include "backends/cuda_hip/calls.hpp"

#include "core/support/out_of_memory.hpp"

#include <fmt/format.h>

namespace orime::detail::cuda_hip {

bool call_table::succeeded(status result) const {
    if (result != success && take_last_error != nullptr) take_last_error();
    return result == success;
}

void call_table::fail(status result, std::string_view action) const {
    const char* reason = nullptr;
    get_error_text(result, &reason);
    succeeded(result);
    const std::string message = fmt::format("{} failed to {}: {} (error {})", maker == vendor::nvidia ? "CUDA" : "HIP",
                                            action, reason == nullptr ? "unknown" : reason, result);
    if (result == no_memory) throw out_of_memory(message);
    throw device_error(message);
}

} // namespace orime::detail::cuda_hip

#include "backends/cuda/api.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail::cuda {

const driver_api& api() {
    static const driver_api& loaded = *new driver_api; // It is never destroyed: static arrays need it at exit.
    return loaded;
}

void check(CUresult result, std::string_view action) {
    if (result == CUDA_SUCCESS) return;
    const char* reason = nullptr;
    api().cuGetErrorString(result, &reason);
    throw device_error(fmt::format("CUDA failed to {}: {} (error {})", action, reason == nullptr ? "unknown" : reason,
                                   static_cast<int>(result)));
}

} // namespace orime::detail::cuda

// Starts the loops that the library launches for its user.
#pragma once

#include <orime/loop.hpp>

namespace orime::detail {

using row_loop = loop_builder<index_space<1, false>, gang_shape<>>;

inline row_loop loop_at(const site& where, std::int64_t count, std::string_view label) {
    return row_loop(loop_request{
        .extents = {to_extent(count)}, .device = where.device, .label = std::string(label), .queue = where.queue});
}

inline device device_at(const site& where) { return where.device == nullptr ? device() : access::handle(where.device); }

template <class Kernel>
struct unvectorised_kernel : Kernel {
    static constexpr bool is_unvectorised = true;
};

/// Has a kernel compiled once for the CPU, as scalar code, and not for each instruction set. That shortens the build,
/// and suits a kernel that a CPU seldom runs or cannot vectorise.
template <class Kernel>
constexpr unvectorised_kernel<Kernel> unvectorised(Kernel /*kernel*/) {
    return {};
}

} // namespace orime::detail

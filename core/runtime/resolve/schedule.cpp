#include "core/runtime/resolve/schedule.hpp"

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {
namespace {

void check_scan(const resolved_loop& work) {
    const auto room = from_bits<std::int64_t>(work.operands[work.kernel->scan_output() + 1].bits);
    if (room < work.items)
        throw input_error(
            fmt::format("{} scans {} items, but its output has room for {}", describe(work), work.items, room));
}

} // namespace

std::int64_t require_positive(std::int64_t value, const char* clause) {
    if (value <= 0) throw input_error(fmt::format(".{}() was given {}, and needs a positive number", clause, value));
    return value;
}

void read_extent(resolved_loop& work) {
    const std::shared_ptr<storage> count = std::exchange(work.count, nullptr);
    const reservation scalar(count.get(), data_use::read);
    work.extents[0].last = read_count(count->on_host(false), work.count_type);
    count_iterations(work);
}

std::int64_t lanes_of(const resolved_loop& work) {
    const schedule& spread = work.spread;
    if (work.code->gang_rank == 0) {
        if (!work.kernel->is_plain_loop()) return group_lanes;
        return spread.sequential ? 1 : spread.vector_length > 0 ? spread.vector_length : group_lanes;
    }
    std::int64_t lanes = 1;
    for (const std::int64_t extent : spread.gang)
        if (extent > 0 && __builtin_mul_overflow(lanes, extent, &lanes)) return INT64_MAX;
    return lanes;
}

void check_schedule(const resolved_loop& work, const device_state& device) {
    const traced_kernel& kernel = *work.kernel;
    const device_properties& limits = device.properties();
    if (work.spread.sequential && !kernel.is_plain_loop())
        throw input_error(describe(work) + ": a reduction or a scan has its own order, and cannot be sequential; "
                                           "add into an array of one element instead");
    if (kernel.is_scan()) check_scan(work);
    if (work.code->gang_rank == 0 && work.spread.vector_length == 0) return;

    const std::int64_t lanes = lanes_of(work);
    if (lanes > limits.max_gang_lanes)
        throw input_error(fmt::format("{} has {} lanes to a gang, and the limit on {} is {}", describe(work), lanes,
                                      device.name(), limits.max_gang_lanes));
    if (const std::int64_t bytes = kernel.shared_bytes(lanes, work.spread.gang[0]); bytes > limits.max_shared_bytes)
        throw input_error(fmt::format("{} needs {} bytes of shared memory, and the limit on {} is {}", describe(work),
                                      bytes, device.name(), limits.max_shared_bytes));
}

} // namespace orime::detail

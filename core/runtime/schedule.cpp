#include "core/runtime/schedule.hpp"

#include "core/runtime/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail {
namespace {

void check_scan(const step& work) {
    const auto room = from_bits<std::int64_t>(work.operands[work.code->traced->scan_output() + 1].bits);
    if (room < count_items(work))
        throw input_error(
            fmt::format("{} scans {} items, but its output has room for {}", describe(work), count_items(work), room));
}

} // namespace

std::int64_t require_positive(std::int64_t value, const char* clause) {
    if (value <= 0) throw input_error(fmt::format(".{}() was given {}, and needs a positive number", clause, value));
    return value;
}

std::int64_t items_of(const step& work) { return count_items(work.count ? with_known_count(work) : work); }

step with_known_count(const step& work) {
    step known = work;
    known.extents[0].last = read_count(read_on_host(*work.count), work.count_type);
    known.count.reset();
    return known;
}

std::int64_t lanes_of(const step& work) {
    const schedule& spread = work.spread;
    if (work.code->gang_rank == 0) {
        if (!work.code->traced->is_plain_loop()) return group_lanes;
        return spread.sequential ? 1 : spread.vector_length > 0 ? spread.vector_length : group_lanes;
    }
    std::int64_t lanes = 1;
    for (const std::int64_t extent : spread.gang)
        if (extent > 0 && __builtin_mul_overflow(lanes, extent, &lanes)) return INT64_MAX;
    return lanes;
}

void check_schedule(const step& work, const device_state& device) {
    const traced_kernel& kernel = *work.code->traced;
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

#include "core/runtime/bind/staging.hpp"

#include "core/runtime/watch/events.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

std::vector<host_bytes> join_overlaps(std::vector<host_bytes> ranges) {
    std::ranges::sort(ranges, {}, begin_of);
    std::vector<host_bytes> joined;
    for (const host_bytes& next : ranges) {
        if (joined.empty() || !overlap(joined.back(), next)) joined.push_back(next);
        joined.back().size = std::max(end_of(joined.back()), end_of(next)) - begin_of(joined.back());
    }
    return joined;
}

/// Returns whether it pays to move only the fields that the kernel uses. A small array copies faster than a launch.
bool is_worth_splitting(const resolved_loop& work, std::size_t k) {
    constexpr std::size_t least_bytes = std::size_t{64} << 10;
    const element_type* element = parameter_of(work, k).element;
    return element != nullptr && memory_of(work.operands[k]).size >= least_bytes &&
           work.kernel->use_of(k).touched.count() < element->fields.size();
}

/// The label is built only for a profile or a log, so that other launches do not pay for the text.
data_label label_for(const resolved_loop& work, const std::vector<std::size_t>& absent, const host_bytes& memory) {
    if (!watch::settings().watches_copies()) return {};
    const auto lies_in_it = [&](std::size_t k) { return overlap(memory, memory_of(work.operands[k])); };
    return {nullptr, source_line(nullptr, 0), describe(work, *std::ranges::find_if(absent, lies_in_it))};
}

} // namespace

// What is written is copied in too: a store does not prove that the whole range is overwritten.
staging::staging(const resolved_loop& work, device_state& device) {
    if (device.traits().shares_host_memory || work.items == 0) return;
    const std::vector<std::size_t> absent = find_absent(work, device);
    if (absent.empty()) return;
    std::vector<host_bytes> needed;
    std::vector<host_bytes> written;
    for (const std::size_t k : absent) {
        const host_bytes memory = memory_of(work.operands[k]);
        const array_use& use = work.kernel->use_of(k);
        const auto shares_it = [&](std::size_t other) {
            return other != k && overlap(memory, memory_of(work.operands[other]));
        };
        if (is_worth_splitting(work, k) && std::ranges::none_of(absent, shares_it)) {
            structure shape = structure_seen(work, k);
            shape.on_cpu.split = shape.on_gpu.split = true;
            copies_.emplace_back(device, memory, shape, label_for(work, absent, memory), true)
                .copy(direction::to_device, memory, use.touched);
            written_.push_back({memory, use.written});
        } else {
            needed.push_back(memory);
            if (use.written.any()) written.push_back(memory);
        }
    }
    // Ranges that overlap on the host must overlap on the device.
    for (const host_bytes& joined : join_overlaps(needed))
        copies_.emplace_back(device, joined, bytes_structure(joined.size), label_for(work, absent, joined), true)
            .copy(direction::to_device, joined);
    for (const host_bytes& joined : join_overlaps(written)) written_.push_back({joined, ~field_set()});
}

const mirror* staging::find(const host_bytes& memory) const {
    const auto found =
        std::ranges::find_if(copies_, [&](const mirror& copy) { return overlap(copy.memory(), memory); });
    return found == copies_.end() ? nullptr : &*found;
}

void staging::finish(device_state& device) {
    if (!copies_.empty() && device.queues().current() == 0) {
        watch::note_wait(device, 0);
        device.wait();
    }
    for (const written_part& part : written_)
        for (mirror& copy : copies_)
            if (overlap(copy.memory(), part.memory)) copy.copy(direction::to_host, part.memory, part.fields);
}

} // namespace orime::detail

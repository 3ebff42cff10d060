#include "core/runtime/binding.hpp"

#include "core/runtime/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace orime::detail {
namespace {

const std::vector<ir::parameter>& uses_of(const step& work) { return work.code->traced->operands(); }
bool is_used_array(const ir::parameter& use) { return use.kind == parameter_kind::array && (use.read || use.written); }
host_bytes memory_of(const operand& given) {
    return {static_cast<std::byte*>(given.host), given.host == nullptr ? 0 : given.bits, false};
}
bool overlap(const host_bytes& a, const host_bytes& b) { return begin_of(a) < end_of(b) && begin_of(b) < end_of(a); }

std::vector<host_bytes> join_overlaps(std::vector<host_bytes> ranges) {
    std::ranges::sort(ranges, {}, begin_of);
    std::vector<host_bytes> joined;
    for (const host_bytes& next : ranges) {
        if (joined.empty() || !overlap(joined.back(), next)) joined.push_back(next);
        joined.back().size = std::max(end_of(joined.back()), end_of(next)) - begin_of(joined.back());
    }
    return joined;
}

std::int64_t count_indices(const step& work, const extent& along) {
    if (along.step == 0) throw input_error(describe(work) + ": a range has a step of 0");
    const bool rising = along.step > 0;
    if (rising ? along.last <= along.first : along.last >= along.first) return 0;
    const auto magnitude = [rising](std::uint64_t value) { return rising ? value : 0 - value; };
    const std::uint64_t distance = magnitude(to_bits(along.last) - to_bits(along.first));
    const std::uint64_t count = (distance - 1) / magnitude(to_bits(along.step)) + 1;
    return static_cast<std::int64_t>(std::min<std::uint64_t>(count, INT64_MAX));
}

/// About half the square root of the count: enough leaves to fill a GPU, and few enough for one group to join.
std::int64_t leaf_length(std::int64_t items) {
    const auto log2_items = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(items)));
    return std::max<std::int64_t>(tree::lanes, (std::int64_t{1} << (log2_items / 2)) / 2);
}

bool is_aliased(const step& work) {
    const auto& uses = uses_of(work);
    for (std::size_t a = 0; a < uses.size(); ++a) {
        if (!is_used_array(uses[a]) || !uses[a].written) continue;
        const operand& written = work.operands[a];
        for (std::size_t b = 0; b < uses.size(); ++b) {
            if (a == b || !is_used_array(uses[b])) continue;
            const operand& other = work.operands[b];
            if (written.owner ? written.owner == other.owner : overlap(memory_of(written), memory_of(other)))
                return true;
        }
    }
    return false;
}

/// Calls f(memory, written) for each range of the user's memory that the kernel uses and no region holds.
template <class Function>
void for_each_absent(const step& work, device_state& device, const Function& f) {
    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const host_bytes memory = memory_of(work.operands[k]);
        const ir::parameter& use = uses_of(work)[k];
        if (memory.size > 0 && is_used_array(use) && device.present().find(memory) == nullptr) f(memory, use.written);
    }
}

slot find_host_memory(const step& work, const host_bytes& memory, bool written, device_state& device,
                      const staging& copies) {
    const mirror* copy = device.present().find(memory);
    if (copy != nullptr && written && copy->memory().is_const)
        throw input_error(describe(work) + " writes to memory that a data region was given as const");
    if (copy == nullptr) copy = copies.find(memory);
    return copy == nullptr ? slot{memory.data} : copy->at(memory.data);
}

} // namespace

std::string describe(const step& work) {
    std::string text = work.code->rank == 0 ? "scalar arithmetic" : "the loop";
    if (!work.label.empty()) text += fmt::format(" \"{}\"", work.label);
    if (work.source.file != nullptr) text += fmt::format(" at {}:{}", work.source.file, work.source.line);
    return text;
}

std::int64_t count_items(const step& work) {
    constexpr std::int64_t most_items = std::int64_t{1} << 62;
    std::int64_t items = 1;
    bool too_many = false;
    bool empty = false;
    for (const extent& along : std::span(work.extents).first(static_cast<std::size_t>(work.code->rank))) {
        const std::int64_t count = count_indices(work, along);
        empty |= count == 0;
        too_many |= __builtin_mul_overflow(items, count, &items) || items > most_items;
    }
    if (too_many && !empty) throw input_error(describe(work) + " has more than 2^62 iterations");
    return empty ? 0 : items;
}

std::vector<slot> header_slots(const step& work) {
    std::vector<slot> slots;
    slots.reserve(static_cast<std::size_t>(slot_count(*work.code->traced)));
    if (work.code->rank == 0) return slots;
    const auto append = [&](std::int64_t value) { slots.push_back({nullptr, to_bits(value)}); };
    const std::int64_t items = count_items(work);
    const std::int64_t length = leaf_length(items);
    append(items);
    append(length);
    append(std::max<std::int64_t>(1, (items + length - 1) / length));
    for (const extent& along : std::span(work.extents).first(static_cast<std::size_t>(work.code->rank))) {
        append(along.first);
        append(along.step);
        append(count_indices(work, along));
    }
    return slots;
}

void require_present(const step& work, device_state& device) {
    if (count_items(work) == 0) return;
    for_each_absent(work, device, [&](const host_bytes& memory, bool) {
        throw input_error(fmt::format("{} is in a graph, but its {} bytes at {} are not present on {}; "
                                      "put them in an orime::data_region, or use an orime::array",
                                      describe(work), memory.size, fmt::ptr(memory.data), device.name()));
    });
}

// What is written is copied in too: a store does not prove that the whole range is overwritten.
staging::staging(const step& work, device_state& device) {
    if (device.traits().native || count_items(work) == 0) return;
    std::vector<host_bytes> needed;
    for_each_absent(work, device, [&](const host_bytes& memory, bool written) {
        needed.push_back(memory);
        if (written) written_.push_back(memory);
    });
    // Ranges that overlap on the host must overlap on the device.
    for (const host_bytes& joined : join_overlaps(needed))
        copies_.emplace_back(device, joined).copy(direction::to_device, joined);
    written_ = join_overlaps(written_);
}

const mirror* staging::find(const host_bytes& memory) const {
    const auto found =
        std::ranges::find_if(copies_, [&](const mirror& copy) { return overlap(copy.memory(), memory); });
    return found == copies_.end() ? nullptr : &*found;
}

void staging::finish(device_state& device) const {
    if (!copies_.empty()) device.driver().wait();
    for (const host_bytes& memory : written_) find(memory)->copy(direction::to_host, memory);
}

bound_step bind(const step& work, device_state& device, const staging& copies) {
    const traced_kernel& kernel = *work.code->traced;
    bound_step bound{&kernel, work.label, header_slots(work), is_aliased(work)};
    const bool empty = kernel.rank() > 0 && bound.field(header::items) == 0;

    for (std::size_t k = 0; k < work.operands.size(); ++k) {
        const operand& given = work.operands[k];
        const ir::parameter& use = kernel.operands()[k];
        slot& place = bound.slots.emplace_back();
        if (use.kind == parameter_kind::number) {
            place.bits = given.bits;
        } else if (use.kind == parameter_kind::scalar) {
            // A result that has never been anywhere is new, so there is nothing to preserve.
            place = use.written && given.owner->is_blank() ? given.owner->overwritten_on(device)
                                                           : given.owner->on_device(device, use.written);
            place.bits = given.bits;
        } else if (is_used_array(use) && !empty) {
            if (given.owner)
                place = given.owner->on_device(device, use.written);
            else if (given.bits > 0)
                place = find_host_memory(work, memory_of(given), use.written, device, copies);
        }
    }
    return bound;
}

} // namespace orime::detail

#include "core/runtime/bind/binding.hpp"

#include "core/lowering/kernel_key.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// Says where a kernel finds an array.
struct array_place {
    kernel_arg data = {};
    arrangement layout = {};
    std::int64_t first = 0;
    std::optional<std::int64_t> whole_extent = {}; ///< It is set if dimension 0 is that of a larger copy.
};

/// An ordinary kernel may see other fields in a struct than its array lists, and then it uses them all.
kernel_arg find_owned(const resolved_loop& work, std::size_t k, device_state& device) {
    storage& owner = *work.operands[k].owner;
    const ir::parameter& use = parameter_of(work, k);
    if (owner.shape().element != use.element) return owner.on_device(device, use.written);
    return owner.on_device(device, work.kernel->use_of(k).touched, work.kernel->use_of(k).written);
}

array_place find_array(const resolved_loop& work, std::size_t k, device_state& device, const staging& copies) {
    const operand& given = work.operands[k];
    const array_use& use = work.kernel->use_of(k);
    if (given.owner) return {find_owned(work, k, device), given.owner->layout()};

    if (given.foreign != nullptr) {
        if (given.foreign == &device) return {{given.host}};
        throw input_error(
            fmt::format("{} is a device_span on {}, but the loop runs on {}; name the device with .on(...)",
                        describe(work, k), given.foreign->name(), device.name()));
    }

    const host_bytes memory = memory_of(given);
    mirror* present = find_present(work, k, device);
    if (present != nullptr) present->use();
    if (present != nullptr && use.written.any())
        present->note_written(present->fits(memory, structure_seen(work, k)) ? use.written : ~field_set());
    const mirror* copy = present != nullptr ? present : copies.find(memory);
    if (copy == nullptr) return {{memory.size == 0 ? nullptr : memory.data}};
    const mirror::view part = copy->locate(memory);
    if (copy->layout() == as_declared) return {part.data};
    return {part.data, copy->layout(), part.first, copy->shape().extents[0]};
}

/// Leaves the arguments of the arrays and scalars blank.
bound_loop bind_numbers(const resolved_loop& work) {
    bound_loop bound{work.kernel, &work, header_args(work)};
    const std::size_t first = bound.args.size();
    bound.args.resize(first + work.operands.size());
    for (const std::size_t k : work.kernel->numbers()) bound.args[first + k].bits = work.operands[k].bits;
    return bound;
}

} // namespace

std::vector<kernel_arg> header_args(const resolved_loop& work) {
    std::vector<kernel_arg> args;
    args.reserve(static_cast<std::size_t>(arg_count(*work.kernel)));
    if (work.code->rank == 0) return args;
    args.resize(to_bits(header::size(work.code->rank)));
    auto append = [next = args.begin()](std::int64_t value) mutable { next++->bits = to_bits(value); };
    const std::int64_t items = work.items;
    const std::int64_t length = work.piece ? work.piece->tile_volume() : leaf_length(items);
    append(items);
    append(length);
    append(work.piece ? work.piece->tiles() : std::max<std::int64_t>(1, (items + length - 1) / length));
    append(0);
    for (std::size_t d = 0; d < to_bits(work.code->rank); ++d) {
        append(work.extents[d].first);
        append(work.extents[d].step);
        append(work.count ? INT64_MAX : work.counts[d]);
    }
    return args;
}

void require_present(const resolved_loop& work, device_state& device) {
    if (work.items == 0 || work.spread.on_host) return;
    const std::vector<std::size_t> absent = find_absent(work, device);
    if (absent.empty()) return;
    const host_bytes memory = memory_of(work.operands[absent.front()]);
    throw input_error(fmt::format("{} is in a graph, but is not present: {}; "
                                  "put it in an orime::data_region, or use an orime::array",
                                  describe(work, absent.front()), present_table::of(device).describe_absent(memory)));
}

bound_loop bind(const resolved_loop& work, device_state& device, const staging& copies) {
    const traced_kernel& kernel = *work.kernel;
    bound_loop bound = bind_numbers(work);
    if (work.count) bound.count = work.count->on_device(device, false);
    const bool empty = kernel.rank() > 0 && bound.field(header::items) == 0;

    const std::size_t first = bound.args.size() - work.operands.size();
    for (const std::size_t k : kernel.places()) {
        const operand& given = work.operands[k];
        const ir::parameter& use = kernel.operands()[k];
        kernel_arg& place = bound.args[first + k];
        if (use.kind == parameter_kind::scalar) {
            // A result that has never been anywhere is new, so there is nothing to preserve.
            place = use.written && given.owner->is_blank() ? given.owner->overwritten_on(device)
                                                           : given.owner->on_device(device, use.written);
            place.bits = given.bits;
        } else if (use.element == nullptr) {
            if (empty) continue;
            place = given.owner ? find_owned(work, k, device) : find_array(work, k, device, copies).data;
        } else {
            const array_place found =
                is_used_array(use) && !empty ? find_array(work, k, device, copies) : array_place{};
            const std::span own = std::span(bound.args).subspan(first + k);
            place = found.data;
            own[structured_operands::layout] = to_arg(found.layout);
            own[structured_operands::first].bits = to_bits(found.first);
            own[structured_operands::whole_extent].bits = found.whole_extent
                                                              ? to_bits(*found.whole_extent)
                                                              : work.operands[k + structured_operands::extents].bits;
        }
    }
    return bound;
}

bound_loop bind_placeholders(const resolved_loop& work) {
    bound_loop bound = bind_numbers(work);
    const std::size_t first = bound.args.size() - work.operands.size();
    for (const std::size_t k : work.kernel->places()) {
        const operand& given = work.operands[k];
        bound.args[first + k] = given.owner ? kernel_arg{given.owner.get(), given.bits} : kernel_arg{given.host};
        if (parameter_of(work, k).element != nullptr)
            bound.args[first + k + structured_operands::layout] = to_arg(as_declared);
    }
    return bound;
}

} // namespace orime::detail

#include "core/runtime/specialise.hpp"

namespace orime::detail {
namespace {

/// Calls f(k, layout) for each operand k that is an array with structure.
template <class Function>
void for_each_layout(const bound_step& work, const Function& f) {
    for (std::size_t k = 0; k < work.kernel->operands().size(); ++k)
        if (work.kernel->operands()[k].element != nullptr)
            f(k, to_arrangement(work.from_operand(k)[structured_operands::layout]));
}

/// The fastest native code that serves all of the step's layouts.
addressing addressing_for(const bound_step& work) {
    bool all_declared = true;
    bool all_split = true;
    bool any_code = false;
    for_each_layout(work, [&](std::size_t k, const arrangement& layout) {
        const ir::parameter& use = work.kernel->operands()[k];
        if (!use.flexible || !is_used_array(use)) return;
        all_declared &= layout == as_declared;
        all_split &= layout == arrangement{.split = use.element->is_record};
        any_code |= layout.code != nullptr;
    });
    if (any_code) return addressing::indirect;
    return all_declared ? addressing::declared : all_split ? addressing::split : addressing::strided;
}

/// Where the fields of a gathered record lie apart, a CPU's vector gathers are slower than single loads.
bool gathers_scattered_fields(const bound_step& work) {
    bool found = false;
    for_each_layout(work, [&](std::size_t k, const arrangement& layout) {
        if (!layout.split) return;
        for (const ir::access_site& site : work.kernel->use_of(k).on_cpu)
            for (const ir::index_motion& index : site.indices) found |= index.how == ir::index_motion::kind::scattered;
    });
    return found;
}

} // namespace

void append_layouts(const bound_step& work, std::vector<arrangement>& layouts) {
    for_each_layout(work, [&](std::size_t, const arrangement& layout) { layouts.push_back(layout); });
}

native_function native_for(const bound_step& work) {
    const addressing kind = addressing_for(work);
    if (work.original->spread.sequential || gathers_scattered_fields(work))
        return work.kernel->code().native[static_cast<std::size_t>(kind)].ordered;
    return work.kernel->native(kind, work.aliased);
}

std::map<int, std::uint64_t> find_constants(device_state& device, const bound_step& work) {
    constexpr std::int64_t least_items = std::int64_t{1} << 20;
    constexpr std::size_t most_shapes = 4;
    const int rank = work.kernel->rank();
    if (rank < 2 || work.kernel->is_scan() || work.field(header::items) < least_items) return {};

    std::map<int, std::uint64_t> constants;
    const auto take = [&](int first, int last) {
        for (int k = first; k < last; ++k) constants[k] = to_bits(work.field(k));
    };
    int position = header::size(rank);
    take(0, position);
    for (const ir::parameter& use : work.kernel->operands()) {
        if (use.element != nullptr)
            take(position + structured_operands::first, position + structured_operands::extents + use.rank);
        ++position;
    }
    auto& shapes = device.shapes_of(work.kernel);
    if (shapes.size() < most_shapes) shapes.insert(constants);
    return shapes.contains(constants) ? constants : std::map<int, std::uint64_t>{};
}

bool suits_wide_groups(const device_traits& traits, const bound_step& reduction) {
    constexpr std::int64_t most_shared_bytes = 16 << 10; // Half of what OpenCL promises.
    constexpr value_id most_statements = 2000;           // A wide group limits each lane's registers.
    std::int64_t item_bytes = 0;
    for (const ir::parameter& part : reduction.kernel->results())
        item_bytes += static_cast<std::int64_t>(ir::size_of(part.type));
    const std::int64_t length = reduction.field(header::leaf_length);
    return traits.limits.max_gang_lanes >= wide_lanes && reduction.kernel->body().size() <= most_statements &&
           length >= 2 * wide_lanes && length * item_bytes <= most_shared_bytes;
}

} // namespace orime::detail

#include "core/lowering/lower.hpp"

#include "core/lowering/writer.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace orime::detail {
namespace {

using phase = recipe::phase;

/// A label is the user's text, so only its ASCII letters and digits reach the source.
std::string kernel_name(std::string_view label) {
    constexpr std::size_t longest = 48; // PoCL uses the name as a file name.
    std::string name = "orime_";
    for (const char c : label.substr(0, longest))
        name += (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '_';
    return name;
}

std::string loop_name(std::string_view label, source_line source) {
    if (!label.empty() || source.file == nullptr) return kernel_name(label.empty() ? "loop" : label);
    return kernel_name(fmt::format("{}_{}", std::filesystem::path(source.file).stem().string(), source.line));
}

std::string_view suffix_of(phase what) {
    switch (what) {
    case phase::fold: return "_fold";
    case phase::scan_clear: return "_clear";
    case phase::scan_sums: return "_sums";
    case phase::scan_offsets: return "_offsets";
    default: return "";
    }
}

void write_loop(kernel_writer& writer, const recipe& order) {
    const std::vector<int> arguments = writer.loop_arguments();
    const index_value items = order.count ? writer.count(*order.count) : writer.header_field(header::items);
    const bool gangs = order.main().code().gang_rank > 0;
    const index_value group = builtin(opcode::group);
    const index_value first = gangs ? group : group * order.lanes + builtin(opcode::lane);
    writer.guarded([&] {
        if (order.what == phase::strided_loop) {
            for (const auto position : range(first, items, builtin(opcode::group_count) * (gangs ? 1 : order.lanes))) {
                writer.run_item(position, arguments);
                if (gangs) synchronise(opcode::barrier); // The next gang reuses the shared memory.
            }
        } else if (gangs) {
            writer.run_item(first, arguments);
        } else {
            when(first < items, [&] { writer.run_item(first, arguments); });
        }
    });
}

/// Returns the resident blocks per SM to ask for. Without that, a compiler saves registers, and a lane that sums a row
/// then waits for each load in turn.
int resident_groups(const recipe& order) {
    constexpr value_id short_body = 1000; // A body this short fits the 64 registers per lane that four groups leave.
    const traced_kernel& kernel = order.main();
    if (order.wide) return wide_groups;
    if (order.few_leaves) return 1;
    if (!kernel.is_reduction() || !kernel.has_inner_loops() || order.what == phase::fold) return 0;
    return kernel.body().size() <= short_body ? 4 : 1;
}

} // namespace

int recipe::first_slot(std::size_t k) const {
    int slot = 0;
    for (const traced_kernel* earlier : std::span(kernels).first(k)) slot += slot_count(*earlier);
    return slot;
}

int scratch_slot(const traced_kernel& kernel) {
    return header::size(kernel.rank()) + static_cast<int>(kernel.operands().size());
}

int slot_count(const traced_kernel& kernel) {
    const int scratch = kernel.is_reduction() ? kernel.result_count() + 1 : kernel.is_scan() ? 1 : 0;
    return scratch_slot(kernel) + scratch + (kernel.prints() ? 1 : 0);
}

ir::kernel lower(const recipe& order, std::string_view label, source_line source) {
    kernel_writer writer(order);
    if (order.what == phase::scalars) {
        writer.guarded([&] { writer.finish_scalars({}); });
        return {kernel_name("scalars"), 1, writer.finish()};
    }
    if (order.what == phase::conversion) {
        write_conversion(writer, order);
        return {kernel_name("convert"), group_lanes, writer.finish()};
    }
    if (order.what == phase::resident) {
        write_resident(writer, order);
        return {loop_name(label, source) += "_resident", group_lanes, writer.finish(), order.resident_groups};
    }
    if (order.main().is_reduction())
        write_reduction(writer, order);
    else if (order.main().is_scan())
        write_scan(writer, order);
    else
        write_loop(writer, order);
    return {loop_name(label, source) += suffix_of(order.what), order.lanes, writer.finish(), resident_groups(order)};
}

} // namespace orime::detail

#include "core/runtime/launch/explain.hpp"

#include "core/lowering/names.hpp"
#include "core/runtime/memory/storage.hpp"
#include "core/runtime/watch/events.hpp"

#include <fmt/format.h>

#include <set>

namespace orime::detail {
namespace {

struct held_array {
    std::string movement;
    arrangement layout = {};
    layout_report report = {"as declared", "only a data region or an orime::array can have another layout"};
};

held_array find_holder(const resolved_loop& work, std::size_t k, device_state& device) {
    const operand& given = work.operands[k];
    if (given.foreign != nullptr) return {"a device_span, used in place"};
    if (given.owner)
        return {describe(given.owner->label()) + ", which moves only when it must", given.owner->layout(),
                given.owner->report()};
    if (const mirror* copy = find_present(work, k, device))
        return {"present, from " + describe(copy->label()), copy->layout(), copy->report()};
    if (device.traits().shares_host_memory) return {"used in place"};
    return {parameter_of(work, k).written ? "copied in and out at each launch" : "copied in at each launch"};
}

/// Returns why the accesses to operand k are not coalesced, or an empty string if they are.
std::string find_uncoalesced(const resolved_loop& work, std::size_t k, const arrangement& layout) {
    using kind = ir::index_stride::kind;
    const traced_kernel& kernel = *work.kernel;
    const ir::parameter& use = parameter_of(work, k);
    const auto fastest = layout.order[static_cast<std::size_t>(use.rank) - 1];
    const int array = kernel.first_argument() + static_cast<int>(k);
    for (const ir::access_site& site : ir::find_access_pattern(kernel.body(), array, kernel.rank(), device_kind::gpu)) {
        for (std::size_t d = 0; d < site.indices.size(); ++d) {
            if (site.indices[d].how == kind::scattered)
                return "an index is strided or gathered from one lane to the next";
            if (site.indices[d].how != kind::contiguous || layout.code != nullptr) continue;
            if (d != fastest)
                return fmt::format(
                    "neighbouring lanes differ in dimension {}, but dimension {} is the one that is adjacent "
                    "in memory; reorder the loop's extents, or the layout",
                    d, fastest);
            if (use.element != nullptr && !layout.split &&
                (site.read | site.written).count() < use.element->fields.size())
                return "each lane takes only some fields of a record in aos; soa would put those side by side";
        }
    }
    return {};
}

std::string explain_array(const resolved_loop& work, std::size_t k, device_state& device) {
    const ir::parameter& use = parameter_of(work, k);
    const std::string name = name_of_array(*work.kernel, k);
    if (!is_used_array(use)) return fmt::format("  {}: not used, so not copied\n", name);
    const held_array held = find_holder(work, k, device);
    std::string text = fmt::format("  {}: {} elements, {}; {}\n", name, elements_seen(work, k),
                                   !use.written ? "read"
                                   : use.read   ? "read and written"
                                                : "written",
                                   held.movement);
    if (use.element != nullptr) text += fmt::format("    layout {}: {}\n", held.report.name, held.report.reason);
    // A CPU warns too, but not where a GPU might have chosen another layout.
    const bool has_choice =
        use.element != nullptr && (work.operands[k].owner || find_present(work, k, device) != nullptr);
    if (device.traits().kind != device_kind::gpu && has_choice) return text;
    if (const std::string why = find_uncoalesced(work, k, held.layout); !why.empty() && !work.spread.sequential)
        text += fmt::format("    warning: not coalesced on a GPU: {}\n", why);
    return text;
}

} // namespace

void explain(const bound_loop& loop, device_state& device, std::span<const launch> launches) {
    const resolved_loop& work = *loop.resolved;
    static auto& explained = *new std::set<std::tuple<const device_state*, const kernel_code*, const char*, int>>;
    if (work.code->rank == 0 || !explained.emplace(&device, work.code, work.source.file, work.source.line).second)
        return;

    const traced_kernel& kernel = *work.kernel;
    const auto counts = std::span(work.counts).first(to_bits(kernel.rank()));
    std::string text =
        fmt::format("orime: {}, on {}\n  {} of {} {}, as {}\n", describe(work), device.name(),
                    kernel.is_reduction() ? "a reduction"
                    : kernel.is_scan()    ? "a scan"
                                          : "a loop",
                    work.count ? "a scalar's number of" : fmt::format("{}", fmt::join(counts, " x ")),
                    work.code->gang_rank > 0 ? "gangs" : "iterations", watch::describe_launches(device, launches));
    if (const std::string how = device.planner().explain(loop); !how.empty()) text += fmt::format("  {}\n", how);
    for (std::size_t k = 0; k < work.operands.size(); ++k)
        if (parameter_of(work, k).kind == parameter_kind::array) text += explain_array(work, k, device);
    fmt::print(stderr, "{}", text);
}

} // namespace orime::detail

#include "core/lowering/lower.hpp"

#include "core/lowering/writer.hpp"

#include <orime/control.hpp>
#include <orime/range.hpp>

namespace orime::detail {
namespace {

/// A label is the user's text, so only its ASCII letters and digits reach the source.
std::string kernel_name(std::string_view label) {
    constexpr std::size_t longest = 48; // PoCL makes a file name of it.
    std::string name = "orime_";
    for (const char c : label.substr(0, longest))
        name += (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '_';
    return name;
}

void write_loop(kernel_writer& writer, bool strided) {
    const std::vector<int> arguments = writer.loop_arguments();
    const index_value items = writer.header_field(header::items);
    const index_value start = builtin(opcode::group) * group_lanes;
    const index_value first = start + builtin(opcode::lane);
    when(writer.may_run(), [&] {
        if (strided)
            for (const auto position : range(first, items, builtin(opcode::group_count) * group_lanes))
                writer.run_item(position, arguments);
        else
            when(first < items, [&] { writer.run_item(first, arguments); });
    });
}

} // namespace

int slot_count(const traced_kernel& kernel) {
    const int scratch = kernel.is_reduction() ? kernel.result_count() + 1 : 0;
    return header::size(kernel.rank()) + static_cast<int>(kernel.operands().size()) + scratch;
}

ir::kernel lower(const recipe& order, std::string_view label) {
    using phase = recipe::phase;
    kernel_writer writer(order);
    if (order.what == phase::scalars) {
        when(writer.may_run(), [&] { writer.finish_scalars({}); });
        return {kernel_name("scalars"), 1, writer.finish()};
    }
    if (order.what == phase::conversion) {
        write_conversion(writer, order);
        return {kernel_name("convert"), group_lanes, writer.finish()};
    }
    if (order.kernels.front()->is_reduction())
        write_reduction(writer, order);
    else
        write_loop(writer, order.what == phase::strided_loop);
    const std::string name = kernel_name(label.empty() ? "loop" : label);
    return {order.what == phase::fold ? name + "_fold" : name, order.wide ? wide_lanes : group_lanes, writer.finish(),
            order.few_leaves};
}

} // namespace orime::detail

#include "core/ir/traced_kernel.hpp"

#include "core/ir/checked_trace.hpp"
#include "core/ir/instruction_set.hpp"
#include "core/ir/passes.hpp"

#include <orime/error.hpp>

#include <algorithm>
#include <bit>

namespace orime::detail {

traced_kernel::traced_kernel(const kernel_code& code)
    : code_(code), first_body_(ir::checked_trace(code.trace)),
      first_combine_(is_reduction() ? ir::checked_trace(code.trace_combine) : ir::function{}),
      body_(ir::simplify(first_body_)), combine_(ir::simplify(first_combine_)) {
    const int index_count = rank() == 0 ? 0 : 1 + rank();
    operands_.assign(body_.parameters.begin() + index_count, body_.parameters.end());
    argument_count_ = static_cast<int>(operands_.size());
    // The native form loads every scalar, used or not.
    for (ir::parameter& argument : operands_) argument.read |= argument.kind == parameter_kind::scalar;

    std::vector<number_type> results;
    for (const ir::statement& next : body_.statements)
        if (next.op == opcode::result) results.push_back(next.type);
    result_count_ = static_cast<int>(results.size());
    if (is_reduction())
        for (const number_type type : results) operands_.push_back({parameter_kind::number, type, true});
    for (const number_type type : results) operands_.push_back({parameter_kind::scalar, type, false, true});

    has_inner_loops_ = std::ranges::any_of(body_.statements, ir::is_loop, &ir::statement::op);
    const bool cautious = code.native.cautious != nullptr && ir::invites_fusion(body_, combine_);
    const native_function fastest = cautious ? code.native.cautious : widest_form(code.native);
    native_ = ir::invites_reordering(body_, false) ? code.native.ordered : fastest;
    native_if_aliased_ = ir::invites_reordering(body_, true) ? code.native.ordered : fastest;
}

void traced_kernel::count_launch() {
    if (++launches_ > 1 && std::has_single_bit(launches_) && !changed_) {
        changed_ = true; // In case tracing now throws.
        changed_ = ir::trace_once(code_.trace).statements != first_body_.statements ||
                   (is_reduction() && ir::trace_once(code_.trace_combine).statements != first_combine_.statements);
    }
    if (changed_)
        throw kernel_error("it reads a global or static variable that has changed since its first launch; "
                           "pass the value through .with(...)");
}

} // namespace orime::detail

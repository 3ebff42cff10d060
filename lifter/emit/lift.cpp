#include "lifter/emit/lift.hpp"

#include "core/ir/lifted_instance.hpp"
#include "core/ir/passes.hpp"
#include "core/runtime/cpu/compiler_risks.hpp"
#include "lifter/emit/finish.hpp"
#include "lifter/emit/structure.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

namespace orime::lifter {
namespace {

/// A body's arguments are the lambda, the result and the indices.
constexpr unsigned first_index = 2;

ir::function lift_function(emission& state) {
    lift_blocks(state);
    llvm::value result = llvm::GetParam(state.facts.function, state.facts.is_combine ? 2 : 1);
    const std::vector<value_id>& fields = state.fields[state.facts.pointers.targets_of(result)[0].root];
    for (std::size_t k = 0; k < state.program.result_fields.size(); ++k) {
        const number_type type = state.program.result_fields[k].type;
        state.out.emit(op::result, type, state.out.convert(fields[k], type));
    }
    return ir::tidy(finish_function(state.out.code()));
}

void take_indices(emission& state) {
    for (unsigned d = 0; d < static_cast<unsigned>(state.program.rank); ++d) {
        llvm::value index = llvm::GetParam(state.facts.function, first_index + d);
        const unsigned bits = llvm::bits_in(llvm::TypeOf(index));
        const bool is_signed = (state.facts.entry.signed_indices >> d & 1) != 0;
        const value_id wide = state.out.parameter(1 + d);
        lifted_value& own = state.values[index] = {{state.narrowed(wide, bits)}};
        if (bits < 64) (is_signed ? own.wide_signed : own.wide_unsigned) = wide;
        // Each signed type comes just before its unsigned twin.
        const auto code = static_cast<int>(ir::unsigned_type((bits + 7) / 8));
        state.program.index_types.push_back(static_cast<number_type>(code - (is_signed ? 1 : 0)));
    }
}

/// Throws kernel_error for a format that does not suit its values.
bool can_vectorise(const detail::lifted_program& program) {
    std::vector<detail::capture_choice> choices;
    choices.reserve(program.captures.size());
    for (const detail::capture& own : program.captures)
        choices.push_back({own.is_structured() ? detail::element_seen_by_lifter(own) : nullptr});
    return ir::reason_to_keep_order(ir::simplify(detail::instantiate(program, choices)), false, true).empty();
}

} // namespace

lifted lift_kernel(llvm::module flattened, const kernel_entry& entry, const variable_names& names) {
    kernel_facts facts(llvm::GetNamedFunction(flattened, entry.body.c_str()), false, entry, names);
    detail::lifted_program program;
    program.rank = static_cast<int>(llvm::CountParams(facts.function) - first_index);
    program.gang_rank = entry.gang_rank;
    program.is_scan = entry.role == kernel_role::scan;
    program.sites = {""};
    if (entry.role != kernel_role::loop) program.result_fields = fields_of(entry.result);
    // The lifter cannot tell whether a scan's integers may wrap around.
    if (number_type* type = program.is_scan ? &program.result_fields[0].type : nullptr;
        type != nullptr && !ir::is_floating(*type))
        *type = ir::unsigned_type(ir::size_of(*type));

    writer body;
    for (int k = 0; k <= program.rank + program.gang_rank; ++k)
        body.declare({parameter_kind::number, number_type::i64});
    emission state(facts, body, program);
    take_indices(state);
    program.body = lift_function(state);
    host_program host = state.captures.complete(program);

    if (entry.role == kernel_role::reduction) {
        kernel_facts joining(llvm::GetNamedFunction(flattened, entry.combine.c_str()), true, entry, names);
        writer combine;
        for (int operand = 0; operand < 2; ++operand)
            for (const lifted_field& field : program.result_fields)
                combine.declare({parameter_kind::number, field.type});
        emission inner(joining, combine, program);
        program.combine = lift_function(inner);
        if (program.combine.contains(op::declare) || program.combine.contains(op::print))
            throw refusal(joining.flow.instructions().back(),
                          "print, assert or index a table in the function that combines two results",
                          "do that in the kernel itself");
        std::erase_if(program.combine.parameters,
                      [](const ir::parameter& own) { return ir::is_internal_array(own.kind); });
    }
    try {
        program.is_vectorised = can_vectorise(program);
    } catch (const kernel_error& reason) {
        throw refusal(facts.flow.instructions()[0], "print this", reason.what());
    }
    return {std::move(program), std::move(host), std::move(facts.host), entry};
}

} // namespace orime::lifter

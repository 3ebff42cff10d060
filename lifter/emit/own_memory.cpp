#include "lifter/emit/own_memory.hpp"

#include "lifter/analysis/loops.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

namespace orime::lifter {
namespace {

/// The inliner marks where the life of a function's local array starts, which tells whether each lane has its own.
std::map<std::size_t, std::set<block_id>> find_scopes(kernel_facts& facts) {
    std::map<std::size_t, std::set<block_id>> scopes;
    for (const llvm::value next : facts.flow.instructions()) {
        if (!llvm::callee_name(next).starts_with("llvm.lifetime.start")) continue;
        const llvm::value array = llvm::operand(next, llvm::GetNumArgOperands(next) - 1);
        if (!llvm::is_instruction(array)) continue;
        for (const target& one : facts.pointers.targets_of(array))
            scopes[one.root].insert(lanes_around(facts.flow, facts.flow.block_of(next)));
    }
    return scopes;
}

} // namespace

own_memory::own_memory(emission& state) : state_(state) {
    writer& out = state.out;
    std::map<std::size_t, std::set<block_id>> scopes = find_scopes(state.facts);
    std::size_t inputs = 0;
    for (std::size_t k = 1; k < state.facts.shapes.size(); ++k) {
        const root& own = state.facts.pointers.roots()[k];
        const shape& held = state.facts.shapes[k];
        if (own.base >= 0) continue;
        if (held.how != holding::variables) {
            if (held.scope != no_block) add_array(k, std::move(scopes[k]));
            continue;
        }
        std::vector<value_id>& fields = state.fields[k];
        for (const lifted_field& field : held.fields) {
            const std::uint8_t mark = own.kind == root_kind::per_lane ? ir::per_lane_mark : 0;
            fields.push_back(own.kind == root_kind::input ? out.parameter(inputs++) : out.variable(field.type, mark));
            if (own.kind != root_kind::input) out.assign(fields.back(), out.constant(field.type, 0));
        }
    }
}

void own_memory::add_array(std::size_t which, std::set<block_id> scopes) {
    const control_flow& flow = state_.facts.flow;
    const root& own = state_.facts.pointers.roots()[which];
    const shape& held = state_.facts.shapes[which];
    ir::parameter made{.kind = own.kind == root_kind::table   ? parameter_kind::table
                               : own.kind == root_kind::local ? parameter_kind::local
                                                              : parameter_kind::shared,
                       .type = held.fields[0].type,
                       .length = own.bytes / held.element_bytes,
                       .variable = own.name};
    if (own.kind == root_kind::table) {
        const std::vector<std::byte> bytes = *llvm::bytes_of(llvm::GetInitializer(own.origin));
        const std::size_t size = ir::size_of(made.type);
        for (std::size_t at = 0; at < bytes.size(); at += size)
            std::memcpy(&made.contents.emplace_back(), &bytes[at], size);
    }
    if (own.kind != root_kind::local) scopes = {no_block};
    if (scopes.empty()) scopes = {lanes_around(flow, held.scope)};
    for (const llvm::value write : held.writes) {
        if (scopes.contains(lanes_around(flow, flow.block_of(write)))) continue;
        if (scopes != std::set{no_block})
            throw refusal(write, fmt::format("let lanes write to \"{}\", which belongs to their worker", own.name),
                          "use orime::shared, with a row for each worker");
        made.kind = parameter_kind::shared;
    }
    state_.arrays[which] = state_.out.declare(made);
    for (const block_id scope : scopes) parameters_.emplace(scope, state_.arrays[which]);
}

void own_memory::declare_in(block_id lanes) {
    writer& out = state_.out;
    for (auto [next, last] = parameters_.equal_range(lanes); next != last; ++next)
        out.append({.op = op::declare, .type = out.code().parameters[next->second].type, .immediate = next->second});
}

} // namespace orime::lifter

#include "lifter/emit/own_memory.hpp"

#include "lifter/analysis/loops.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

namespace orime::lifter {
namespace {

constexpr std::int64_t most_variables = 256;

/// The inliner marks where the life of a function's local array starts, which tells whether each lane has its own.
std::map<std::size_t, std::set<block_id>> find_scopes(kernel_facts& facts) {
    std::map<std::size_t, std::set<block_id>> scopes;
    for (llvm::value next : facts.flow.instructions()) {
        if (!llvm::callee_name(next).starts_with("llvm.lifetime.start")) continue;
        llvm::value array = llvm::operand(next, llvm::GetNumArgOperands(next) - 1);
        if (!llvm::is_instruction(array)) continue;
        for (const target& one : facts.pointers.targets_of(array))
            scopes[one.root].insert(lanes_around(facts.flow, facts.flow.block_of(next)));
    }
    return scopes;
}

} // namespace

own_memory::own_memory(emission& state) : state_(state) {
    std::map<std::size_t, std::set<block_id>> scopes = find_scopes(state.facts);
    std::size_t inputs = 0;
    for (std::size_t k = 1; k < state.facts.shapes.size(); ++k) {
        const root& own = state.facts.pointers.roots()[k];
        const shape& held = state.facts.shapes[k];
        if (own.base >= 0) continue;
        if (own.kind == root_kind::input)
            while (state.fields[k].size() < held.fields.size())
                state.fields[k].push_back(state.out.parameter(inputs++));
        else if (held.how == holding::variables)
            add_variables(k);
        else if (held.scope != no_block)
            add_array(k, std::move(scopes[k]));
    }
}

void own_memory::add_array(std::size_t which, std::set<block_id> scopes) {
    const control_flow& flow = state_.facts.flow;
    const root& own = state_.facts.pointers.roots()[which];
    shape& held = state_.facts.shapes[which];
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
    for (llvm::value write : held.writes) {
        if (scopes.contains(lanes_around(flow, flow.block_of(write)))) continue;
        if (scopes != std::set{no_block})
            throw refusal(write, fmt::format("let lanes write to \"{}\", which belongs to their worker", own.name),
                          "use orime::shared, with a row for each worker");
        made.kind = parameter_kind::shared;
    }
    for (const block_id scope : scopes) roots_.emplace(scope, which);
    if (made.kind != parameter_kind::local || !held.has_fixed_places || made.length > most_variables) {
        state_.arrays[which] = state_.out.declare(made);
        return;
    }
    // LLVM leaves a struct in memory if it is only copied whole, and a local array would stop a CPU's vector loop.
    held = {holding::variables, own.bytes, {}};
    for (std::int64_t k = 0; k < made.length; ++k) held.fields.push_back({k * bytes_of(made.type), made.type});
}

void own_memory::declare_in(block_id lanes) {
    writer& out = state_.out;
    for (auto [next, last] = roots_.equal_range(lanes); next != last; ++next) {
        const std::size_t which = next->second;
        if (const auto array = state_.arrays.find(which); array != state_.arrays.end())
            out.append(
                {.op = op::declare, .type = out.code().parameters[array->second].type, .immediate = array->second});
        else
            add_variables(which);
    }
}

void own_memory::add_variables(std::size_t which) {
    const bool is_per_lane = state_.facts.pointers.roots()[which].kind == root_kind::per_lane;
    std::vector<value_id>& variables = state_.fields[which] = {};
    for (const lifted_field& field : state_.facts.shapes[which].fields) {
        variables.push_back(state_.out.variable(field.type, is_per_lane ? ir::per_lane_mark : 0));
        state_.out.assign(variables.back(), state_.out.constant(field.type, 0));
    }
}

} // namespace orime::lifter

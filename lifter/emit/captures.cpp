#include "lifter/emit/captures.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <orime/detail/loop_request.hpp>

#include <numeric>

namespace orime::lifter {
namespace {

using detail::capture_kind;

bool names_parameter(op code) {
    return code == op::parameter || code == op::subscript || code == op::declare || ir::accesses_array(code);
}

} // namespace

capture_table::capture_table(kernel_facts& facts, writer& out)
    : facts_(facts), out_(out), first_parameter_(out.code().parameters.size()), guards_of_(facts.flow.size()) {
    constexpr std::size_t most_guards = 8;
    guards_of_[0] = {0};
    for (block_id id = 1; id < facts.flow.size(); ++id) {
        std::set<std::size_t>& own = guards_of_[id];
        for (const block_id before : facts.flow[id].predecessors) own.merge(guards_of_edge(before, id));
        simplify(own);
        if (own.size() > most_guards) own = guards_of_[facts.flow[id].dominator];
    }
}

std::set<std::size_t> capture_table::guards_of_edge(block_id from, block_id to) {
    const control_flow::node& before = facts_.flow[from];
    const std::optional<host_id> condition =
        before.successors.size() == 2 && before.successors[0] != before.successors[1]
            ? facts_.uniform_value(llvm::GetCondition(before.instructions.back()))
            : std::nullopt;
    if (!condition) return guards_of_[from];
    std::set<std::size_t> found;
    for (const std::size_t parent : guards_of_[from]) {
        const auto [known, is_new] = branches_.try_emplace({parent, *condition}, host_.guards.size());
        if (is_new)
            host_.guards.insert(host_.guards.end(),
                                {{parent, *condition}, {parent, facts_.host.apply("{0} ^ 1", {*condition})}});
        found.insert(known->second + (to == before.successors[0] ? 0 : 1));
    }
    return found;
}

// After the first, guards come in pairs: a condition and its negation, both later than their parent.
void capture_table::simplify(std::set<std::size_t>& guards) const {
    for (auto next = guards.rbegin(); next != guards.rend() && *next != 0; ++next)
        if (*next % 2 == 0 && guards.contains(*next - 1)) guards.insert(host_.guards[*next].parent);
    const std::set<std::size_t> all = guards;
    std::erase_if(guards, [&](std::size_t own) {
        for (; own != 0; own = host_.guards[own].parent)
            if (all.contains(host_.guards[own].parent)) return true;
        return false;
    });
}

value_id capture_table::number(host_id value, number_type type, const std::string& name) {
    const auto [known, is_new] = numbers_.try_emplace({value, type}, entries_.size());
    if (is_new) declare_parameters(entries_.emplace_back(entry{{.name = name, .fields = {{0, type}}}, {value}}));
    entries_[known->second].guards.insert(guards_of_[block_].begin(), guards_of_[block_].end());
    return out_.parameter(entries_[known->second].own.parameter);
}

const detail::capture& capture_table::of_root(std::size_t which) {
    const auto [known, is_new] = roots_.try_emplace(which, entries_.size());
    if (is_new)
        declare_parameters(entries_.emplace_back(describe(facts_.pointers.roots()[which], facts_.shapes[which])));
    entries_[known->second].guards.insert(guards_of_[block_].begin(), guards_of_[block_].end());
    return entries_[known->second].own;
}

capture_table::entry capture_table::describe(const root& own, const shape& held) {
    entry made{{.name = own.name,
                .element_bytes = held.element_bytes,
                .fields = held.fields,
                .rank = held.rank,
                .is_record = held.is_record,
                .is_in_closure = facts_.pointers.is_in_closure(own),
                .is_member = own.is_member},
               {own.base}};
    if (own.kind == root_kind::array)
        made.layout = {static_cast<detail::fixed_layout>(*llvm::integer_in(llvm::operand(own.origin, 2))),
                       llvm::name_of(llvm::without_casts(llvm::operand(own.origin, 11)))};
    else
        made.layout.struct_name = held.struct_name;
    if (own.kind == root_kind::scalar) {
        made.own.kind = capture_kind::scalar;
    } else if (made.layout.kind == detail::fixed_layout::borrowed) {
        made.own.kind = capture_kind::borrowed;
    } else if (own.kind == root_kind::array) {
        made.own.kind = capture_kind::array;
        made.own.known_bytes = llvm::size_of(own.type);
        made.values.push_back(*facts_.host.of(llvm::operand(own.origin, 4)));
    } else if (own.kind == root_kind::vector) {
        made.own.kind = capture_kind::vector;
    } else if (own.kind == root_kind::span || own.bytes > 0) {
        made.own.kind = capture_kind::range;
        made.own.is_fixed = own.kind != root_kind::span;
        made.values.push_back(made.own.is_fixed ? facts_.host.constant(detail::to_bits(own.bytes)) : own.size);
    } else {
        made.own.kind = capture_kind::pointer;
        made.own.known_bytes = (held.reach + held.element_bytes - 1) / held.element_bytes * held.element_bytes;
    }
    std::fill_n(made.own.slots.begin(), made.values.size(), 0);
    return made;
}

void capture_table::declare_parameters(entry& made) {
    detail::capture& own = made.own;
    own.parameter = out_.code().parameters.size();
    if (own.kind == capture_kind::number || own.kind == capture_kind::scalar) {
        const parameter_kind kind = own.kind == capture_kind::number ? parameter_kind::number : parameter_kind::scalar;
        for (const lifted_field& field : own.fields)
            out_.declare({.kind = kind, .type = field.type, .variable = own.name});
    } else {
        out_.declare({.kind = parameter_kind::array,
                      .type = own.is_structured() ? number_type::u8 : own.fields[0].type,
                      .rank = own.rank,
                      .has_dynamic_layout = own.is_structured() && made.layout.kind == detail::fixed_layout::none,
                      .variable = own.name});
        const std::size_t end = own.distance_parameter() + (own.kind == capture_kind::pointer ? 1 : 0);
        while (out_.code().parameters.size() < end) out_.declare({parameter_kind::number, number_type::i64});
    }
    made.parameter_count = out_.code().parameters.size() - own.parameter;
}

int capture_table::slot_for(host_id value, const std::set<std::size_t>& guards) {
    const auto [known, is_new] = slots_.try_emplace(value, static_cast<int>(host_.slots.size()));
    if (is_new) host_.slots.push_back({value});
    host_.slots[detail::to_bits(known->second)].guards.insert(guards.begin(), guards.end());
    return known->second;
}

void capture_table::add_host_reads(host_id value, const entry& user, detail::lifted_program& program,
                                   std::set<host_id>& seen) {
    if (!seen.insert(value).second) return;
    const host_expression own = facts_.host[value];
    for (const host_id operand : own.operands) add_host_reads(operand, user, program, seen);
    const bool is_pointer = own.loaded_bytes != 0 && !own.loads_number && user.own.kind != capture_kind::number;
    if ((!own.loads_number && !is_pointer) || facts_.host.is_in_closure(own.operands[0])) return;
    const int address = slot_for(facts_.host.moved(own.operands[0], own.offset), user.guards);
    const auto [known, is_new] = reads_.try_emplace(value, program.host_reads.size());
    if (is_new) program.host_reads.push_back({address, detail::to_bits(own.loaded_bytes), user.own.name, is_pointer});
    if (user.own.kind == capture_kind::number && value == user.values[0])
        program.host_reads[known->second].parameters.push_back(user.own.parameter);
}

void capture_table::note_deciding_reads(detail::lifted_program& program) const {
    std::vector<host_id> pending;
    for (const slot& own : host_.slots) {
        std::ranges::copy(facts_.host[own.value].operands, std::back_inserter(pending));
        for (std::size_t next : own.guards.contains(0) ? std::set<std::size_t>{} : own.guards)
            for (; next != 0; next = host_.guards[next].parent) pending.push_back(host_.guards[next].condition);
    }
    for (std::set<host_id> seen; !pending.empty();) {
        const host_id next = pending.back();
        pending.pop_back();
        if (!seen.insert(next).second) continue;
        std::ranges::copy(facts_.host[next].operands, std::back_inserter(pending));
        if (reads_.contains(next)) program.host_reads[reads_.at(next)].parameters.clear();
    }
}

host_program capture_table::complete(detail::lifted_program& program) {
    ir::function& body = program.body;
    for (const ir::statement& next : body.statements) {
        if (!names_parameter(next.op)) continue;
        body.parameters[next.immediate].read = true;
        body.parameters[next.immediate].written |= next.op == op::store || next.op == op::atomic;
    }
    std::vector<ir::parameter> ordered;
    std::vector<std::size_t> position(body.parameters.size());
    const auto keep = [&](std::size_t first, std::size_t count) {
        for (std::size_t k = first; k < first + count; ++k) {
            position[k] = ordered.size();
            ordered.emplace_back(body.parameters[k]).read = false;
        }
    };
    keep(0, first_parameter_);
    for (entry& next : entries_) {
        if (std::ranges::none_of(std::span(body.parameters).subspan(next.own.parameter, next.parameter_count),
                                 &ir::parameter::read))
            continue;
        keep(next.own.parameter, next.parameter_count);
        next.own.parameter = position[next.own.parameter];
        std::set<host_id> seen;
        for (std::size_t k = 0; k < next.values.size(); ++k) {
            next.own.slots[k] = slot_for(next.values[k], next.guards);
            add_host_reads(next.values[k], next, program, seen);
        }
        program.captures.push_back(next.own);
        host_.layouts.push_back(next.layout);
    }
    if (program.is_scan)
        ordered.insert(ordered.end(), {{parameter_kind::array, program.result_fields[0].type},
                                       {parameter_kind::number, number_type::i64}});
    for (std::size_t k = 0; k < body.parameters.size(); ++k)
        if (ir::is_internal_array(body.parameters[k].kind) && body.parameters[k].read) keep(k, 1);

    for (ir::statement& next : body.statements)
        if (names_parameter(next.op)) next.immediate = position[next.immediate];
    body.parameters = std::move(ordered);
    note_deciding_reads(program);
    program.slot_count = host_.slots.size();
    return std::move(host_);
}

} // namespace orime::lifter

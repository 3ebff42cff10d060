#include "lifter/emit/places.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

#include <fmt/format.h>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

constexpr std::int64_t word_bytes = 8;

/// Adds `count` times `bytes`.
void advance(emission& state, const target& one, place& moved, value_id count, std::int64_t bytes) {
    const std::int64_t element = state.facts.shapes[one.root].element_bytes;
    value_id& part = bytes % element == 0 ? moved.index : moved.inner;
    const std::int64_t step = bytes % element == 0 ? bytes / element : bytes;
    part = count == no_value ? state.out.moved(part, step) : state.out.sum(part, state.out.scaled(count, step));
}

value_id has_tag(writer& out, const lifted_value& pointer, std::size_t k) {
    return out.compare(op::equal, pointer.tag, out.constant(number_type::i32, k));
}

lifted_value selected(emission& state, value instruction) {
    writer& out = state.out;
    lifted_value both = state.of(llvm::operand(instruction, 1));
    const lifted_value second = state.of(llvm::operand(instruction, 2));
    const value_id skipped = out.constant(number_type::i32, both.places.size());
    both.tag = out.select(state.number(llvm::operand(instruction, 0)),
                          both.tag == no_value ? out.constant(number_type::i32, 0) : both.tag,
                          second.tag == no_value ? skipped : out.apply(op::add, second.tag, skipped));
    both.places.insert(both.places.end(), second.places.begin(), second.places.end());
    return both;
}

place of_marker(emission& state, value call, const target& one) {
    const root& own = state.facts.pointers.roots()[one.root];
    if (own.kind != root_kind::array) return {};
    const shape& held = state.facts.shapes[one.root];
    place made;
    for (int d = 0; d < held.rank; ++d)
        made.outer.push_back(state.widened(llvm::operand(call, 5 + static_cast<unsigned>(d)), true));
    made.index = state.out.scaled(made.outer.back(), llvm::size_of(own.type) / held.element_bytes);
    made.outer.pop_back();
    return made;
}

/// Only a vector's end is not at the start of its root.
place loaded(emission& state, const target& one) {
    if (!one.varies) return {};
    host_values& host = state.facts.host;
    const root& own = state.facts.pointers.roots()[one.root];
    const host_id size = host.apply(
        fmt::format("({{1}} - {{0}}) / {}", state.facts.shapes[one.root].element_bytes),
        {host.load(own.base, word_bytes, false), host.load(host.moved(own.base, word_bytes), word_bytes, false)});
    return {state.captures.number(size, number_type::i64, own.name)};
}

value_id base_of(emission& state, std::size_t which) {
    const root& own = state.facts.pointers.roots()[which];
    host_values& host = state.facts.host;
    // What has no address on the host gets one that lies far from all others.
    if (own.base < 0) return state.out.constant(number_type::u64, which << 48);
    const host_id address = own.kind == root_kind::vector  ? host.load(own.base, word_bytes, false)
                            : own.kind >= root_kind::array ? host.apply("{0} * 0x9E3779B97F4A7C00U", {own.base})
                                                           : own.base;
    return state.captures.number(address, number_type::u64, own.name);
}

value_id bytes_into_root(emission& state, const target& one, const place& at) {
    writer& out = state.out;
    value_id position = no_value;
    for (std::size_t d = 0; d < at.outer.size(); ++d)
        position = out.apply(op::multiply, out.sum(position, at.outer[d]),
                             out.parameter(state.captures.of_root(one.root).extent_parameter() + d + 1));
    const value_id whole = out.scaled(out.sum(position, at.index), state.facts.shapes[one.root].element_bytes);
    return out.or_zero(out.moved(out.sum(whole, at.inner), one.offset));
}

value_id as_integer(emission& state, value pointer, bool adds_base) {
    const lifted_value own = state.of(pointer);
    const std::vector<target>& targets = state.facts.pointers.targets_of(pointer);
    value_id found = no_value;
    for (std::size_t k = 0; k < targets.size(); ++k) {
        value_id next = bytes_into_root(state, targets[k], own.places[k]);
        if (adds_base) next = state.out.apply(op::add, base_of(state, targets[k].root), next);
        found = k == 0 ? next : state.out.select(has_tag(state.out, own, k), next, found);
    }
    return found;
}

template <class Function>
void for_each_number(lifted_value& whole, const Function& function) {
    std::ranges::for_each(whole.parts, function);
    function(whole.tag);
    for (place& at : whole.places) {
        function(at.index);
        function(at.inner);
        std::ranges::for_each(at.outer, function);
    }
}

} // namespace

lifted_value lift_pointer(emission& state, value instruction) {
    const opcode operation = llvm::opcode_of(instruction);
    const std::vector<target>& targets = state.facts.pointers.targets_of(instruction);
    if (operation == opcode::select) return selected(state, instruction);
    if (operation == opcode::alloca) return {.places = {place{}}};
    if (operation == opcode::call && mark_of(instruction) == mark::none)
        return {.places = {of_marker(state, instruction, targets[0])}};

    lifted_value made = state.of(llvm::operand(instruction, 0));
    for (std::size_t k = 0; k < targets.size(); ++k) {
        if (operation == opcode::load) {
            made.places[k] = loaded(state, targets[k]);
        } else if (operation == opcode::gep) {
            for (auto [count, stride] : llvm::displacement_of(instruction).terms)
                advance(state, targets[k], made.places[k], state.widened(count, true), stride);
        } else if (targets[k].root != state.facts.pointers.targets_of(llvm::operand(instruction, 0))[k].root) {
            made.places[k] = {};
        }
    }
    return made;
}

value_id address_of(emission& state, value pointer) { return as_integer(state, pointer, true); }

std::pair<value_id, value_id> addresses_of(emission& state, value first, value second) {
    const std::size_t shared = state.facts.pointers.targets_of(first)[0].root;
    const auto stays = [&](value pointer) {
        return std::ranges::all_of(state.facts.pointers.targets_of(pointer),
                                   [&](const target& one) { return one.root == shared; });
    };
    const bool are_in_one = stays(first) && stays(second);
    return {as_integer(state, first, !are_in_one), as_integer(state, second, !are_in_one)};
}

lifted_value variables_for(emission& state, value phi) {
    writer& out = state.out;
    lifted_value made;
    if (!llvm::is_pointer(phi)) {
        for (const llvm::leaf& part : llvm::leaves_of(llvm::TypeOf(phi)))
            made.parts.push_back(out.variable(type_for(part.own)));
        return made;
    }
    for (const target& one : state.facts.pointers.targets_of(phi)) {
        const shape& held = state.facts.shapes[one.root];
        place& at = made.places.emplace_back();
        if (!one.is_constant()) at.index = out.variable(number_type::i64);
        if (one.stride % held.element_bytes != 0) at.inner = out.variable(number_type::i64);
        for (int d = 1; d < held.rank; ++d) at.outer.push_back(out.variable(number_type::i64));
    }
    if (made.places.size() > 1) made.tag = out.variable(number_type::i32);
    return made;
}

void assign_incoming(emission& state, value phi, const lifted_value& variables, value incoming) {
    writer& out = state.out;
    const lifted_value given = state.of(incoming);
    for (std::size_t k = 0; k < variables.parts.size(); ++k) out.assign(variables.parts[k], given.parts[k]);
    if (variables.places.empty()) return;

    std::map<value_id, value_id> chosen;
    const std::vector<target>& targets = state.facts.pointers.targets_of(phi);
    for (std::size_t j = 0; j < given.places.size(); ++j) {
        const auto choose = [&](value_id variable, value_id next) {
            if (variable == no_value) return;
            const auto [entry, is_first] = chosen.try_emplace(variable, out.or_zero(next));
            if (!is_first) entry->second = out.select(has_tag(out, given, j), out.or_zero(next), entry->second);
        };
        const target& from = state.facts.pointers.targets_of(incoming)[j];
        const std::size_t k = detail::to_bits(
            std::ranges::find_if(targets, [&](const target& one) { return one.covers(from); }) - targets.begin());
        place at = given.places[j];
        advance(state, from, at, no_value, from.offset - targets.at(k).offset);
        choose(variables.tag, out.constant(number_type::i32, k));
        choose(variables.places[k].index, at.index);
        choose(variables.places[k].inner, at.inner);
        for (std::size_t d = 0; d < at.outer.size(); ++d) choose(variables.places[k].outer[d], at.outer[d]);
    }
    // A loop's variable must be set before the loop, or it would be declared inside.
    lifted_value all = variables;
    for_each_number(all, [&](value_id variable) {
        if (variable != no_value) out.assign(variable, chosen.contains(variable) ? chosen[variable] : out.index(0));
    });
}

lifted_value snapshot(writer& out, lifted_value variables) {
    for_each_number(variables, [&](value_id& id) {
        if (id != no_value) id = out.emit(op::copy, out.type(id), id);
    });
    return variables;
}

} // namespace orime::lifter

#include "core/ir/passes.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace orime::detail::ir {
namespace {

/// The values that the compiler may see through to a statement for which `is_source` holds.
template <class Test>
per_value<bool> find_reached(const function& code, const Test& is_source) {
    per_value<bool> reached(code);
    bool is_stored = false;
    for (bool changed = true; changed;) {
        changed = false;
        const auto mark = [&](auto&& flag, bool wanted) {
            if (wanted && !flag) flag = changed = true;
        };
        for (value_id id = 0; id < code.size(); ++id) {
            const statement& next = code[id];
            const bool follows =
                std::ranges::any_of(next.operands, [&](value_id operand) { return operand >= 0 && reached[operand]; });
            mark(reached[id], is_source(next));
            switch (next.op) {
            case opcode::load: mark(reached[id], is_stored && code.parameters[next.immediate].written); break;
            case opcode::store: mark(is_stored, reached[next.operands[1]]); break;
            case opcode::assign: mark(reached[next.operands[0]], follows); break;
            case opcode::copy:
            case opcode::convert:
            case opcode::bit_cast:
            case opcode::negate:
            case opcode::abs:
            case opcode::select: mark(reached[id], follows); break;
            default: break;
            }
        }
    }
    return reached;
}

per_value<bool> find_products(const function& code, bool parameters_are_products) {
    return find_reached(code, [&](const statement& next) {
        if (next.op == opcode::parameter) return parameters_are_products;
        const bool by_constant = next.op == opcode::divide && code[next.operands[1]].op == opcode::constant;
        return is_floating(next.type) && (next.op == opcode::multiply || by_constant);
    });
}

bool returns_product(const function& code) {
    const per_value<bool> product = find_products(code, false);
    return std::ranges::any_of(
        code.statements, [&](const statement& next) { return next.op == opcode::result && product[next.operands[0]]; });
}

struct evidence {
    int sums_of_products = 0;
    bool subtracts_from_product = false;

    void gather(const function& code, bool parameters_are_products) {
        const per_value<bool> product = find_products(code, parameters_are_products);
        for (const statement& next : code.statements) {
            if (!is_floating(next.type)) continue;
            if (next.op == opcode::add || next.op == opcode::subtract)
                sums_of_products += product[next.operands[0]] || product[next.operands[1]] ? 1 : 0;
            // The compiler turns the addition of a negated value or a negative constant into a subtraction.
            const bool negative = next.op == opcode::constant && next.immediate >> (8 * size_of(next.type) - 1) != 0;
            subtracts_from_product |=
                negative || next.op == opcode::negate || (next.op == opcode::subtract && product[next.operands[0]]);
        }
    }
};

/// The two sums must be lanes of one vector: two stores to one array, two results, or two variables.
bool has_paired_outputs(const function& body) {
    std::map<std::uint64_t, int> stores;
    std::set<value_id> variables;
    int results = 0;
    const bool may_unroll = std::ranges::any_of(body.statements, is_loop, &statement::op);
    for (const statement& next : body.statements) {
        const bool outputs = next.op == opcode::store || next.op == opcode::result || next.op == opcode::assign;
        if (outputs && may_unroll) return true;
        if (next.op == opcode::store && ++stores[next.immediate] > 1) return true;
        if (next.op == opcode::assign) variables.insert(next.operands[0]);
        results += next.op == opcode::result ? 1 : 0;
    }
    return results > 1 || variables.size() > 1;
}

} // namespace

bool invites_fusion(const function& body, const function& combine) {
    evidence found;
    found.gather(body, false);
    found.gather(combine, returns_product(body) || returns_product(combine));
    return found.sums_of_products >= 2 && found.subtracts_from_product && has_paired_outputs(body);
}

bool invites_lost_rounding(const function& body) {
    const auto converts = [&](const statement& next, number_type from, number_type to) {
        return next.op == opcode::convert && next.type == to && body[next.operands[0]].type == from;
    };
    const per_value<bool> rounded =
        find_reached(body, [&](const statement& next) { return converts(next, number_type::f64, number_type::f32); });
    return has_paired_outputs(body) && std::ranges::any_of(body.statements, [&](const statement& next) {
               return converts(next, number_type::f32, number_type::f64) && rounded[next.operands[0]];
           });
}

} // namespace orime::detail::ir

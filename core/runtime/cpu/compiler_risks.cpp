// Detects the miscompilations of arithmetic. Those that reorder accesses are in reordering_risk.cpp.
#include "core/runtime/cpu/compiler_risks.hpp"

#include "core/ir/access_pattern.hpp"
#include "core/ir/analysis.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace orime::detail::ir {
namespace {

/// Marks the values that `is_source` accepts, and those that the compiler can trace back to one through copies,
/// conversions, negations, memory and the opcodes in `others`.
template <class Predicate>
per_value<bool> find_derived(const function& code, const Predicate& is_source, std::initializer_list<opcode> others) {
    per_value<bool> derived(code);
    bool stores_one = false;
    for (bool changed = true; changed;) {
        changed = false;
        const auto mark = [&](auto&& flag, bool reached) {
            if (reached && !flag) flag = changed = true;
        };
        for (value_id id = 0; id < code.size(); ++id) {
            const statement& next = code[id];
            const bool from_one =
                std::ranges::any_of(next.operands, [&](value_id operand) { return operand >= 0 && derived[operand]; });
            mark(derived[id], is_source(next));
            switch (next.op) {
            case opcode::load: mark(derived[id], stores_one && code.parameters[next.immediate].written); break;
            case opcode::store: mark(stores_one, derived[next.operands[1]]); break;
            case opcode::assign: mark(derived[next.operands[0]], from_one); break;
            case opcode::copy:
            case opcode::convert:
            case opcode::bit_cast:
            case opcode::negate: mark(derived[id], from_one); break;
            default: mark(derived[id], from_one && std::ranges::find(others, next.op) != others.end());
            }
        }
    }
    return derived;
}

per_value<bool> find_products(const function& code, bool parameters_are_products) {
    const auto is_product = [&](const statement& next) {
        if (next.op == opcode::parameter) return parameters_are_products;
        const bool by_constant = next.op == opcode::divide && code[next.operands[1]].op == opcode::constant;
        return is_floating(next.type) && (next.op == opcode::multiply || by_constant);
    };
    return find_derived(code, is_product, {opcode::abs, opcode::select});
}

bool returns_product(const function& code) {
    const per_value<bool> product = find_products(code, false);
    return std::ranges::any_of(
        code.statements, [&](const statement& next) { return next.op == opcode::result && product[next.operands[0]]; });
}

/// Marks negated values and negative constants, because the compiler turns their addition into a subtraction. It does
/// not look through an fma.
per_value<bool> find_negatives(const function& code, bool parameters_are_negative) {
    const auto is_negative = [&](const statement& next) {
        if (next.op == opcode::parameter) return parameters_are_negative;
        const bool has_sign = next.op == opcode::constant && next.immediate >> (8 * size_of(next.type) - 1) != 0;
        return is_floating(next.type) && (has_sign || next.op == opcode::negate);
    };
    return find_derived(code, is_negative, {opcode::abs, opcode::select, opcode::multiply, opcode::divide});
}

// x86 has an instruction that fuses a*b - c next to a*b + c. Arm's complex instructions also fuse c - a*b.
#if defined(__aarch64__)
constexpr bool fuses_subtracted_products = true;
#else
constexpr bool fuses_subtracted_products = false;
#endif

struct contraction_evidence {
    int sums_of_products = 0;
    bool has_fusible_difference = false;
    bool gives_negative = false;

    void gather(const function& code, bool takes_results) {
        const per_value<bool> product = find_products(code, takes_results);
        const per_value<bool> negative = find_negatives(code, takes_results && gives_negative);
        for (const statement& next : code.statements) {
            const auto [a, b, unused] = next.operands;
            gives_negative |= next.op == opcode::result && negative[a];
            const bool is_sum = is_floating(next.type) && (next.op == opcode::add || next.op == opcode::subtract);
            if (!is_sum || !(product[a] || product[b])) continue;
            ++sums_of_products;
            has_fusible_difference |= negative[a] || negative[b] ||
                                      (next.op == opcode::subtract && (product[a] || fuses_subtracted_products));
        }
    }
};

/// Returns whether each store to the array moves on by one element with the items. Two such stores cannot be neighbours
/// without a race, unless their indices differ by a constant.
bool is_stored_in_streams(const function& body, std::uint64_t array, int rank) {
    if (body.parameters[array].element != nullptr) return false;
    return std::ranges::all_of(find_access_pattern(body, static_cast<int>(array), rank, device_kind::cpu),
                               [](const access_site& site) {
                                   return site.written.none() || site.indices[0].how == index_stride::kind::contiguous;
                               });
}

/// Returns whether two results of one item could share a vector. That takes two results, two variables, or two stores
/// to neighbouring places.
bool has_vectorisable_outputs(const function& body, int rank) {
    const per_value<std::uint64_t> index = sample_values(body, 1);
    const per_value<std::uint64_t> other_index = sample_values(body, 2);
    std::map<std::uint64_t, std::set<std::uint64_t>> stores;
    std::set<value_id> variables;
    int results = 0;
    const bool may_unroll = std::ranges::any_of(body.statements, is_loop, &statement::op);
    for (value_id id = 0; id < body.size(); ++id) {
        const statement& next = body[id];
        if (next.op == opcode::assign && body[next.operands[0]].detail == register_only_mark) continue;
        const bool outputs = next.op == opcode::store || next.op == opcode::result || next.op == opcode::assign;
        if (outputs && may_unroll) return true;
        if (next.op == opcode::store) {
            // A constant offset cancels in the difference of two samples.
            std::set<std::uint64_t>& earlier = stores[next.immediate];
            if (!earlier.insert(index[id] - other_index[id]).second) return true;
            if (earlier.size() == 2 && !is_stored_in_streams(body, next.immediate, rank)) return true;
        }
        if (next.op == opcode::assign) variables.insert(next.operands[0]);
        results += next.op == opcode::result ? 1 : 0;
    }
    return results > 1 || variables.size() > 1;
}

bool equals(const statement& value, float number) {
    return value.op == opcode::constant &&
           value.immediate == (value.type == number_type::f32 ? to_bits(number) : to_bits(double{number}));
}

/// Returns the operand that this statement negates, or no_value if it is not a negation.
value_id negated_by(const function& code, const statement& next) {
    const auto [a, b, unused] = next.operands;
    if (!is_floating(next.type)) return no_value;
    if (next.op == opcode::negate ||
        ((next.op == opcode::multiply || next.op == opcode::divide) && equals(code[b], -1)))
        return a;
    return (next.op == opcode::multiply && equals(code[a], -1)) ||
                   (next.op == opcode::subtract && equals(code[a], -0.0F))
               ? b
               : no_value;
}

/// Recognises the last operation of exp: fma(x * p, q, -0), where p and q are powers of two made from bits. Its exact
/// result is never zero, so negating it is safe.
bool ends_exp(const function& code, const statement& fma) {
    const auto [a, b, c] = fma.operands;
    const auto is_made_by = [&](value_id power, opcode op) {
        return code[power].op == opcode::bit_cast && code[code[power].operands[0]].op == op;
    };
    return equals(code[c], -0.0F) && is_made_by(b, opcode::subtract) && code[a].op == opcode::multiply &&
           is_made_by(code[a].operands[1], opcode::shift_left);
}

} // namespace

bool risks_fma_contraction(const function& body, const function& combine, int rank) {
    contraction_evidence found;
    found.gather(body, false);
    found.gather(combine, returns_product(body) || returns_product(combine));
    return found.sums_of_products >= 2 && found.has_fusible_difference && has_vectorisable_outputs(body, rank);
}

bool risks_lost_rounding(const function& body, int rank) {
    const auto converts = [&](const statement& next, number_type from, number_type to) {
        return next.op == opcode::convert && next.type == to && body[next.operands[0]].type == from;
    };
    const per_value<bool> rounded =
        find_derived(body, [&](const statement& next) { return converts(next, number_type::f64, number_type::f32); },
                     {opcode::abs, opcode::select});
    return has_vectorisable_outputs(body, rank) && std::ranges::any_of(body.statements, [&](const statement& next) {
               return converts(next, number_type::f32, number_type::f64) && rounded[next.operands[0]];
           });
}

bool negates_fma(const function& code) {
    const auto is_fma = [&](const statement& next) { return next.op == opcode::fma && !ends_exp(code, next); };
    const per_value<bool> fused = find_derived(code, is_fma, {});
    const per_value<bool> is_variable = find_variables(code);
    // The compiler does not fold a negation into an fma whose result has other uses.
    per_value<int> other_uses = count_uses(code);
    return std::ranges::any_of(code.statements, [&](const statement& next) {
        const value_id negated = negated_by(code, next);
        return negated != no_value && fused[negated] && (is_variable[negated] || --other_uses[negated] == 0);
    });
}

} // namespace orime::detail::ir

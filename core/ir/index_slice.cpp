#include "core/ir/index_slice.hpp"

#include "core/ir/analysis.hpp"
#include "core/ir/fields.hpp"

#include <compare>

namespace orime::detail::ir {
namespace {

using maybe_integer = std::optional<std::int64_t>;

/// How a value depends on the indices of the loop and the lane.
enum class dependence { uniform, linear, other, on_data };

bool is_integer_arithmetic(const statement& next) {
    return next.op == opcode::copy ||
           (next.op >= opcode::convert && next.op <= opcode::select && next.op != opcode::bit_cast) ||
           next.op == opcode::abs;
}

dependence depend(const function& body, const statement& next, int rank, const per_value<dependence>& of) {
    using enum dependence;
    if (is_floating(next.type)) return on_data;
    if (next.op == opcode::constant) return uniform;
    if (next.op == opcode::gang_lane) return linear;
    if (next.op == opcode::parameter) {
        if (next.immediate == 0 || body.parameters[next.immediate].kind != parameter_kind::number) return on_data;
        return next.immediate <= to_bits(rank) ? linear : uniform;
    }
    const auto operand = [&](std::size_t k) { return next.operands[k] == no_value ? uniform : of[next.operands[k]]; };
    const dependence most = std::max({operand(0), operand(1), operand(2)});
    if (next.op == opcode::for_each) return std::max(most, other);
    if (!is_integer_arithmetic(next)) return on_data;
    if (most != linear) return most;
    const bool scales = next.op == opcode::multiply && std::min(operand(0), operand(1)) == uniform;
    const bool adds = next.op == opcode::add || next.op == opcode::subtract || next.op == opcode::negate;
    const bool keeps = next.op == opcode::copy || next.op == opcode::convert;
    return size_of(next.type) == 8 && (scales || adds || keeps) ? linear : other;
}

std::vector<value_id> indices_of(const function& body, const statement& access) {
    if (body.parameters[access.immediate].element == nullptr) return {access.operands[0]};
    std::vector<value_id> indices = subscripts_of(body, body[access.operands[0]]);
    for (value_id& subscript : indices) subscript = body[subscript].operands[1];
    return indices;
}

std::optional<std::size_t> field_of(const function& body, const statement& access) {
    if (body.parameters[access.immediate].element == nullptr) return 0;
    const statement& field = body[access.operands[0]];
    return field.operands[1] == no_value ? std::optional(field.immediate) : std::nullopt;
}

std::int64_t wrapped(std::uint64_t bits, number_type type) {
    if (type == number_type::boolean) return bits != 0 ? 1 : 0;
    const std::size_t spare = 64 - 8 * size_of(type);
    return is_signed(type) ? from_bits<std::int64_t>(bits << spare) >> spare
                           : from_bits<std::int64_t>(bits << spare >> spare);
}

/// Returns the result before it is truncated to its type, or nothing where C++ leaves it undefined.
std::optional<std::uint64_t> compute(opcode op, number_type type, std::int64_t a, std::int64_t b, std::int64_t c) {
    const std::uint64_t x = to_bits(a);
    const std::uint64_t y = to_bits(b);
    const std::strong_ordering order = is_signed(type) ? a <=> b : x <=> y;
    const bool divides = op == opcode::divide || op == opcode::remainder;
    const bool shifts = op == opcode::shift_left || op == opcode::shift_right;
    if ((divides && (b == 0 || (a == INT64_MIN && b == -1))) || (shifts && y >= 8 * size_of(type))) return {};
    switch (op) {
    case opcode::negate: return 0 - x;
    case opcode::abs: return is_signed(type) && a < 0 ? 0 - x : x;
    case opcode::bit_not: return ~x;
    case opcode::logical_not: return x == 0;
    case opcode::add: return x + y;
    case opcode::subtract: return x - y;
    case opcode::multiply: return x * y;
    case opcode::divide: return is_signed(type) ? to_bits(a / b) : x / y;
    case opcode::remainder: return is_signed(type) ? to_bits(a % b) : x % y;
    case opcode::bit_and: return x & y;
    case opcode::bit_or: return x | y;
    case opcode::bit_xor: return x ^ y;
    case opcode::shift_left: return x << y;
    case opcode::shift_right: return is_signed(type) ? to_bits(a >> b) : x >> y;
    case opcode::less: return std::is_lt(order);
    case opcode::less_equal: return std::is_lteq(order);
    case opcode::greater: return std::is_gt(order);
    case opcode::greater_equal: return std::is_gteq(order);
    case opcode::equal: return x == y;
    case opcode::not_equal: return x != y;
    case opcode::select: return a != 0 ? y : to_bits(c);
    case opcode::copy:
    case opcode::convert: return x;
    default: return {};
    }
}

/// Returns the first or the last index of a range, or nothing if the range is empty.
maybe_integer end_of_range(std::int64_t first, std::int64_t last, std::int64_t step, bool at_last_trip) {
    if (step == 0 || (step > 0 ? first >= last : first <= last)) return {};
    if (!at_last_trip) return first;
    const auto magnitude = [step](std::uint64_t value) { return step > 0 ? value : 0 - value; };
    const std::uint64_t trips = (magnitude(to_bits(last) - to_bits(first)) - 1) / magnitude(to_bits(step));
    return from_bits<std::int64_t>(to_bits(first) + trips * to_bits(step));
}

using maybe_bounds = std::optional<index_bounds>;

/// The limit keeps sums from overflowing. A narrower number is taken not to wrap around, but a short one may well.
maybe_bounds bounds_of(const statement& next, const maybe_bounds& a, const maybe_bounds& b, const maybe_bounds& c) {
    constexpr std::int64_t limit = std::int64_t{1} << 61;
    const auto is_tame = [](const maybe_bounds& x) { return x && x->least > -limit && x->most < limit; };
    if (size_of(next.type) < 4) return {};
    if (next.op == opcode::copy || next.op == opcode::convert) return a;
    if (next.op == opcode::select && b && c && b->dimension == c->dimension)
        return index_bounds{b->dimension, std::min(b->least, c->least), std::max(b->most, c->most)};
    if (!is_tame(a) || !is_tame(b)) return {};
    if (next.op == opcode::add && !(a->dimension && b->dimension))
        return index_bounds{a->dimension ? a->dimension : b->dimension, a->least + b->least, a->most + b->most};
    if (next.op == opcode::subtract && !b->dimension)
        return index_bounds{a->dimension, a->least - b->most, a->most - b->least};
    if (next.op == opcode::for_each && a->dimension == b->dimension && c && !c->dimension && c->least > 0)
        return index_bounds{a->dimension, a->least, std::max(a->least, b->most - 1)};
    return {};
}

} // namespace

index_slice::index_slice(const function& body, int rank) : rank_(rank) {
    const per_value<bool> is_variable = find_variables(body);
    const per_value<value_id> end_of = find_ends(body);
    per_value<dependence> of(body);
    per_value<bool> is_needed(body);
    per_value<value_id> condition_of(body, no_value); // Maps an `otherwise` to the condition of its if_true.
    std::vector<value_id> open;
    const auto reaches_argument = [&](const statement& next) {
        return accesses_array(next.op) && !is_internal_array(body.parameters[next.immediate].kind);
    };
    const auto need = [&](value_id id) {
        if (id != no_value && of[id] != dependence::on_data) is_needed[id] = true;
    };

    for (value_id id = 0; id < body.size(); ++id) {
        const statement& next = body[id];
        of[id] = is_variable[id] ? dependence::on_data : depend(body, next, rank, of);
        if (opens_body(next.op)) open.push_back(id);
        if (next.op == opcode::end) open.pop_back();
        if (next.op == opcode::if_true && end_of[id] + 1 < body.size()) condition_of[end_of[id] + 1] = next.operands[0];
        if (!reaches_argument(next)) continue;
        array_access found{next.op, next.immediate, indices_of(body, next), field_of(body, next), true};
        is_needed[id] = true;
        for (const value_id index : found.indices) {
            need(index);
            found.is_regular &= of[index] <= dependence::linear;
        }
        for (const value_id opener : open) {
            is_needed[opener] = true;
            found.is_regular &= spreads_lanes(body[opener].op);
        }
        accesses_.push_back(std::move(found));
    }
    const auto operands_of = [&](value_id id) {
        return body[id].op == opcode::otherwise ? std::array{condition_of[id], no_value, no_value} : body[id].operands;
    };
    for (value_id id = body.size() - 1; id >= 0; --id)
        if (is_needed[id] && !reaches_argument(body[id])) std::ranges::for_each(operands_of(id), need);

    per_value<value_id> position(body, no_value);
    per_value<value_id> opener_of(body, no_value);
    const auto known_as = [&](value_id id) {
        return id == no_value || of[id] == dependence::on_data ? no_value : position[id];
    };
    auto access = accesses_.begin();
    for (value_id id = 0; id < body.size(); ++id) {
        if (opener_of[id] != no_value)
            instructions_[static_cast<std::size_t>(opener_of[id])].end = instructions_.size();
        if (!is_needed[id]) continue;
        position[id] = static_cast<value_id>(instructions_.size());
        statement next = body[id];
        const bool compares = next.op >= opcode::less && next.op <= opcode::not_equal;
        const number_type operand_type = compares ? body[next.operands[0]].type : next.type;
        std::ranges::transform(operands_of(id), next.operands.begin(), known_as);
        if (opens_body(next.op)) opener_of[end_of[id]] = position[id];
        if (next.op == opcode::for_each && of[id] == dependence::on_data) next.op = opcode::forever;
        if (reaches_argument(next)) {
            std::ranges::transform(access->indices, access->indices.begin(), known_as);
            next.immediate = to_bits(access++ - accesses_.begin());
        } else if (next.op == opcode::parameter && next.immediate > to_bits(rank)) {
            numbers_.push_back(next.immediate);
            next.immediate = to_bits(rank) + numbers_.size();
        }
        instructions_.push_back({next, 0, operand_type});
    }
}

std::vector<reached_element> index_slice::run(const iteration& where, std::span<const std::uint64_t> values) const {
    std::vector<maybe_integer> results(instructions_.size());
    const auto result = [&](value_id id) { return id == no_value ? maybe_integer() : results[to_bits(id)]; };
    std::vector<reached_element> reached;
    reached.reserve(accesses_.size());
    std::size_t uncertain_until = 0;

    for (std::size_t at = 0; at < instructions_.size(); ++at) {
        const auto& [next, end, operand_type] = instructions_[at];
        const auto operand = [&, &operands = next.operands](std::size_t k) { return result(operands[k]).value_or(0); };
        const auto is_known = [&](value_id id) { return id == no_value || result(id); };
        const bool has_operands = std::ranges::all_of(next.operands, is_known);
        const bool is_branch = next.op == opcode::if_true || next.op == opcode::otherwise;
        if (accesses_array(next.op)) {
            const array_access& access = accesses_[next.immediate];
            reached.push_back({&access, {}, at >= uncertain_until});
            if (!std::ranges::all_of(access.indices, [&](value_id id) { return result(id).has_value(); })) continue;
            std::ranges::transform(access.indices, reached.back().index.emplace().begin(),
                                   [&](value_id id) { return *result(id); });
        } else if (is_branch && result(next.operands[0])) {
            if ((operand(0) != 0) != (next.op == opcode::if_true)) at = end - 1;
        } else if (next.op == opcode::for_each && has_operands) {
            results[at] = end_of_range(operand(0), operand(1), operand(2), where.at_last_trip);
            if (!results[at]) at = end - 1;
        } else if (opens_body(next.op)) {
            if (!spreads_lanes(next.op)) uncertain_until = std::max(uncertain_until, end);
        } else if (next.op == opcode::constant) {
            results[at] = wrapped(next.immediate, next.type);
        } else if (next.op == opcode::gang_lane) {
            results[at] = where.lane[next.immediate];
        } else if (next.op == opcode::parameter) {
            const std::size_t k = next.immediate - 1;
            results[at] = k < to_bits(rank_) ? where.indices[k] : wrapped(values[k - to_bits(rank_)], next.type);
        } else if (has_operands) {
            if (const auto bits = compute(next.op, operand_type, operand(0), operand(1), operand(2)))
                results[at] = wrapped(*bits, next.type);
        }
    }
    return reached;
}

std::vector<std::vector<maybe_bounds>> index_slice::bounds(std::span<const std::uint64_t> values) const {
    std::vector<maybe_bounds> results;
    const auto result = [&](value_id id) { return id == no_value ? maybe_bounds() : results[to_bits(id)]; };
    const auto exactly = [](std::int64_t value) { return index_bounds{std::nullopt, value, value}; };
    for (const instruction& each : instructions_) {
        const statement& next = each.source;
        if (next.op == opcode::constant)
            results.emplace_back(exactly(wrapped(next.immediate, next.type)));
        else if (next.op == opcode::parameter && next.immediate <= to_bits(rank_))
            results.emplace_back(index_bounds{static_cast<int>(next.immediate) - 1, 0, 0});
        else if (next.op == opcode::parameter)
            results.emplace_back(exactly(wrapped(values[next.immediate - 1 - to_bits(rank_)], next.type)));
        else
            results.push_back(
                bounds_of(next, result(next.operands[0]), result(next.operands[1]), result(next.operands[2])));
    }
    std::vector<std::vector<maybe_bounds>> found;
    for (const array_access& access : accesses_)
        std::ranges::transform(access.indices, std::back_inserter(found.emplace_back()), result);
    return found;
}

} // namespace orime::detail::ir

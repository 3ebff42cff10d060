#include "backends/check/interpreter.hpp"

#include "backends/check/fault.hpp"
#include "core/ir/analysis.hpp"
#include "core/ir/fields.hpp"
#include "core/ir/print_log.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace orime::detail::check {
namespace {

bool is_per_lane(const ir::statement& definition) {
    return definition.op == opcode::copy && definition.detail == ir::per_lane_mark;
}

std::vector<value_id> find_per_lane_values(const ir::function& code, value_id opener, value_id end) {
    std::set<value_id> found;
    for (value_id id = opener; id < end; ++id)
        for (const value_id operand : code[id].operands)
            if (operand != no_value && operand < opener && is_per_lane(code[operand])) found.insert(operand);
    return {found.begin(), found.end()};
}

} // namespace

decoded_function::decoded_function(const ir::function& source) : code(source) {
    const ir::per_value<bool> is_variable = ir::find_variables(code);
    const ir::per_value<value_id> end_of = ir::find_ends(code);
    std::vector<std::size_t> open;
    for (value_id id = 0; id < code.size(); ++id) {
        const ir::statement& next = code[id];
        constants.push_back(next.op == opcode::constant ? next.immediate : 0);
        if (next.op == opcode::end) {
            instructions[open.back()].end = instructions.size();
            open.pop_back();
        }
        if ((next.op == opcode::constant && !is_variable[id]) || next.op == opcode::end) continue;
        if (ir::opens_body(next.op)) open.push_back(instructions.size());

        instruction& made = instructions.emplace_back(instruction{next, id});
        if (next.op == opcode::atomic) made.compute = atomic_operation(atomic_kind{next.detail}, next.type);
        if (next.op >= opcode::convert && next.op < opcode::device_function) made.compute = operation_for(code, next);
        if (ir::spreads_lanes(next.op)) made.related = find_per_lane_values(code, id, end_of[id]);
        if (ir::accesses_array(next.op) && code.parameters[next.immediate].element != nullptr)
            made.related = ir::subscripts_of(code, code[next.operands[0]]);
    }
}

interpreter::interpreter(const decoded_function& function, actors& clock, std::span<const std::int64_t> gang)
    : numbers(function.code.parameters.size()), arrays(numbers.size()), function_(function), clock_(clock), gang_(gang),
      values_(1), team_lanes_(std::accumulate(gang.begin(), gang.end(), std::int64_t{1}, std::multiplies{})) {
    values_.insert(values_.end(), function.constants.begin(), function.constants.end());
    std::map<parameter_kind, int> ordinals;
    for (std::size_t k = 0; k < arrays.size(); ++k) {
        const ir::parameter& own = function.code.parameters[k];
        if (ir::is_internal_array(own.kind) && own.kind != parameter_kind::log)
            arrays[k].emplace(own, own.length > 0 ? ++ordinals[own.kind] : 0, team_lanes_, clock);
    }
}

const std::vector<std::uint64_t>& interpreter::run() {
    results_.clear();
    run_block(0, function_.instructions.size());
    return results_;
}

void interpreter::flush_print() {
    if (!trial_instructions_) print_log::write(printed_);
    printed_.clear();
}

bool interpreter::shows_bits_of_nan(const ir::statement& next) {
    if (next.op != opcode::bit_cast && next.op != opcode::copysign) return false;
    const value_id source = next.operands[next.op == opcode::copysign ? 1 : 0];
    const number_type type = function_.code[source].type;
    return ir::is_floating(type) && (type == number_type::f64 ? std::isnan(from_bits<double>(value(source)))
                                                              : std::isnan(from_bits<float>(value(source))));
}

/// Returns false if a break left the block.
bool interpreter::run_block(std::size_t first, std::size_t last) {
    bool condition = false; // This is the condition of the block's last if_true.
    if (trial_instructions_) *trial_instructions_ -= static_cast<std::int64_t>(last - first) + 1;
    if (trial_instructions_ && *trial_instructions_ < 0) throw fault{"runs for long"};
    for (std::size_t at = first; at < last;) {
        const instruction& next = function_.instructions[at++];
        const auto [a, b, c] = next.source.operands;
        site_ = next.source.site;
        if (next.compute != nullptr && next.source.op != opcode::atomic) {
            if (trial_instructions_ && shows_bits_of_nan(next.source)) throw fault{"looks at the bits of a NaN"};
            value(next.id) = next.compute(value(a), value(b), value(c));
            continue;
        }
        switch (next.source.op) {
        case opcode::constant: value(next.id) = next.source.immediate; break;
        case opcode::parameter: value(next.id) = numbers[next.source.immediate]; break;
        case opcode::copy: set_variable(next.id, value(a)); break;
        case opcode::assign: set_variable(a, value(b)); break;
        case opcode::subscript:
        case opcode::field: value(next.id) = value(b); break;
        case opcode::load:
        case opcode::store:
        case opcode::atomic: run_access(next); break;
        case opcode::device_function:
            value(next.id) = evaluate_on_host(static_cast<device_function>(next.source.immediate), next.source.type,
                                              value(a), value(b));
            break;
        case opcode::result: results_.push_back(value(a)); break;
        case opcode::in_bounds:
            if (value(a) >= value(b))
                throw fault{fmt::format("takes item {} of a record's fixed array", index(a)),
                            fmt::format(", which is out of bounds: there are {} items", value(b))};
            break;
        case opcode::gang_lane: {
            std::int64_t rest = lane_;
            for (std::size_t d = 1; d <= next.source.immediate; ++d) rest /= gang_[gang_.size() - d];
            value(next.id) = to_bits(rest % gang_[gang_.size() - 1 - next.source.immediate]);
            break;
        }
        case opcode::break_unless:
            if (value(a) == 0) return false;
            break;
        case opcode::if_true: condition = value(a) != 0; [[fallthrough]];
        case opcode::otherwise:
            if (condition == (next.source.op == opcode::if_true) && !run_block(at, next.end)) return false;
            break;
        case opcode::forever:
            while (run_block(at, next.end)) {
            }
            break;
        case opcode::for_each: run_range(at - 1); break;
        case opcode::each_worker: run_workers(at - 1); break;
        case opcode::each_lane:
        case opcode::each_worker_lane: run_lanes(at - 1); break;
        default: break; // The rest only inform the core's passes.
        }
        at = std::max(at, next.end);
    }
    return true;
}

void interpreter::run_range(std::size_t position) {
    const instruction& loop = function_.instructions[position];
    const auto [first, last, step] = loop.source.operands;
    for (value(loop.id) = value(first);
         index(step) > 0 ? index(loop.id) < index(last) : index(step) < 0 && index(loop.id) > index(last);
         value(loop.id) = to_bits(add_exactly(index(loop.id), index(step))))
        run_block(position + 1, loop.end);
}

void interpreter::run_workers(std::size_t position) {
    const std::int64_t all = std::exchange(team_lanes_, gang_[1]);
    clock_.fork();
    for (std::int64_t row = 0; row < gang_[0]; ++row) {
        lane_ = row * gang_[1];
        clock_.begin_worker(row);
        run_block(position + 1, function_.instructions[position].end);
    }
    clock_.join();
    lane_ = 0;
    team_lanes_ = all;
}

void interpreter::run_lanes(std::size_t position) {
    const instruction& each = function_.instructions[position];
    const std::int64_t first = lane_;
    const std::int64_t count = std::exchange(team_lanes_, 0);
    std::vector<std::pair<std::uint64_t*, std::uint64_t*>> own; // It pairs a value with its copies for the lanes.
    own.reserve(each.related.size());
    for (const value_id id : each.related) own.emplace_back(&value(id), per_lane_.at(id).data());
    clock_.fork();
    for (; lane_ < first + count; ++lane_) {
        clock_.begin_lane(lane_);
        for (const auto& [current, kept] : own) *current = kept[lane_];
        run_block(position + 1, each.end);
        for (const auto& [current, kept] : own) kept[lane_] = *current;
    }
    clock_.join();
    lane_ = first;
    team_lanes_ = count;
}

/// Outside `each`, a per_lane value is set for the whole team.
void interpreter::set_variable(value_id id, std::uint64_t bits) {
    value(id) = bits;
    if (team_lanes_ == 0 || !is_per_lane(function_.code[id])) return;
    std::fill_n(per_lane_.try_emplace(id, max_gang_lanes).first->second.begin() + lane_, team_lanes_, bits);
}

cell interpreter::cell_of(const instruction& access) {
    const value_id where = access.source.operands[0];
    if (access.related.empty()) return {{index(where)}};
    cell place{.field = function_.code[where].immediate};
    for (std::size_t d = 0; d < access.related.size(); ++d) place.index[d] = index(access.related[d]);
    if (function_.code[where].operands[1] != no_value) {
        arrays[access.source.immediate]->require_item(place, index(where));
        place.field += value(where);
    }
    return place;
}

void interpreter::run_access(const instruction& access) {
    const auto [where, given, expected] = access.source.operands;
    std::optional<checked_array>& array = arrays[access.source.immediate];
    if (!array) {
        // This array is the print log. Its counter always says that this record is the first.
        if (access.source.op == opcode::store)
            return void(printed_[value(where) - 1] = from_bits<std::uint32_t>(value(given)));
        flush_print();
        printed_.resize(print_log::record_words);
        value(access.id) = 0;
    } else if (access.source.op == opcode::load) {
        value(access.id) = array->load(cell_of(access));
    } else if (access.source.op == opcode::store) {
        array->store(cell_of(access), value(given));
    } else {
        std::byte* place = array->update(cell_of(access));
        const std::size_t size = ir::size_of(access.source.type);
        std::uint64_t old = 0;
        std::memcpy(&old, place, size);
        const std::uint64_t next = access.compute(old, value(given), value(expected));
        std::memcpy(place, &next, size);
        value(access.id) = old;
    }
}

} // namespace orime::detail::check

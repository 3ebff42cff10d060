#include "lifter/emit/structure.hpp"

#include "lifter/analysis/loops.hpp"
#include "lifter/emit/instructions.hpp"
#include "lifter/emit/own_memory.hpp"
#include "lifter/emit/places.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

#include <utility>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

/// Counts the jumps to each block that is still to be written. A return is a jump to no_block.
using jumps = std::map<block_id, std::size_t>;

/// The devices' compilers stop at 256 levels of braces.
constexpr int most_depth = 64;

void add_jumps(jumps& all, const jumps& more) {
    for (const auto& [to, count] : more) all[to] += count;
}

class structurer {
public:
    explicit structurer(emission& state) : state_(state), out_(state.out), flow_(state.facts.flow), memory_(state) {}

    void run() {
        memory_.declare_in(no_block);
        follow(write_block(0));
    }

private:
    struct open_loop {
        block_id header = no_block;
        int depth = 0;
        bool can_break = false;
        jumps exits = {};
    };

    static bool is_phi(value next) { return llvm::opcode_of(next) == opcode::phi; }
    static bool is_alias(value phi) { return llvm::GetNumOperands(phi) == 1 && !llvm::is_pointer(phi); }

    value_id flag(block_id to, bool goes_back) {
        const auto [entry, is_new] = flags_.try_emplace({to, goes_back});
        if (is_new) entry->second = out_.variable(number_type::boolean);
        return entry->second;
    }

    const lifted_value& variables_of(value phi) {
        if (!phis_.contains(phi)) phis_[phi] = variables_for(state_, phi);
        return phis_[phi];
    }

    jumps jump(block_id from, block_id to) {
        state_.captures.enter(from);
        for (value phi : flow_[to].instructions) {
            if (!is_phi(phi)) break;
            unsigned k = 0;
            while (llvm::GetIncomingBlock(phi, k) != flow_[from].block) ++k;
            if (!is_alias(phi)) assign_incoming(state_, phi, variables_of(phi), llvm::operand(phi, k));
        }
        if (is_dead_end(flow_, to)) return write_block(to);
        out_.assign(flag(to, to <= from), out_.constant(number_type::boolean, 1));
        return {{to, 1}};
    }

    /// Writes the blocks that no other jumps lead to, and returns the jumps that are left.
    jumps follow(jumps waiting) {
        const auto is_complete = [&](block_id id) {
            return id != no_block && id != loop_.header && waiting.contains(id) &&
                   waiting[id] == flow_[id].predecessors.size() &&
                   (loop_.header == no_block || flow_.is_in_loop(id, loop_.header));
        };
        const auto is_ready = [&](const auto& next) {
            const auto other = alternatives_.find(next.first);
            return is_complete(next.first) &&
                   (other == alternatives_.end() || is_complete(other->second) || out_.depth() == loop_.depth);
        };
        while (out_.depth() < most_depth || out_.depth() == loop_.depth) {
            const auto ready = std::ranges::find_if(waiting, is_ready);
            if (ready == waiting.end()) break;
            const block_id next = waiting.extract(ready).key();
            if (waiting.empty()) {
                waiting = enter(next);
                continue;
            }
            const block_id other = waiting.size() == 1 && is_complete(waiting.begin()->first)
                                       ? waiting.extract(waiting.begin()).key()
                                       : no_block;
            for (const block_id arm : {next, other}) {
                if (arm == no_block) break;
                out_.open(arm == next ? op::if_true : op::otherwise, arm == next ? flag(next, false) : no_value);
                add_jumps(waiting, follow(enter(arm)));
                out_.close();
            }
        }
        return waiting;
    }

    /// In `if (a && b) x; else y;`, x would stand inside the test of b and y after it, and a gang would get a barrier
    /// between the two. So there x waits until both can be the arms of one condition.
    void pair_arms(block_id id) {
        if (state_.program.gang_rank == 0 || lanes_around(flow_, id) != no_block) return;
        for (const std::size_t side : {0U, 1U}) {
            const block_id other = flow_[id].successors[1 - side];
            const std::vector<block_id>& before = flow_[other].predecessors;
            if (other > id && before.size() > 1 && before.back() == id && flow_[other].loop == flow_[id].loop)
                alternatives_[flow_[id].successors[side]] = other;
        }
    }

    jumps enter(block_id id) {
        if (!flow_.is_header(id)) return write_block(id);
        if (value marker = lane_marker(flow_, id)) return write_lanes(id, marker);
        if (const std::optional<counted_loop> counted = find_counted_loop(state_.facts, id))
            return write_counted(id, *counted);
        return write_forever(id);
    }

    /// `skipped` lists the instructions that have their values already.
    void write_instructions(block_id id, const std::vector<value>& skipped = {}) {
        state_.captures.enter(id);
        const std::vector<value>& all = flow_[id].instructions;
        for (value next : std::span(all).first(all.size() - 1)) {
            if (std::ranges::find(skipped, next) != skipped.end()) continue;
            if (!is_phi(next))
                lift_instruction(state_, next);
            else if (is_alias(next))
                state_.values[next] = state_.of(llvm::operand(next, 0));
            else
                state_.values[next] = flow_.is_header(id) ? snapshot(out_, variables_of(next)) : variables_of(next);
        }
        state_.move_to(all.back());
    }

    jumps write_block(block_id id) {
        write_instructions(id);
        const std::vector<block_id>& next = flow_[id].successors;
        if (next.empty()) return {{no_block, 1}};
        if (next.size() == 1) return jump(id, next[0]);
        if (llvm::opcode_of(state_.current) != opcode::br)
            throw refusal(state_.current, "handle exceptions", "leave the handler out: nothing in a kernel throws");

        const value_id condition = state_.number(llvm::GetCondition(state_.current));
        for (const std::size_t side : {0U, 1U}) {
            if (!loop_.can_break || out_.depth() != loop_.depth || flow_.is_in_loop(next[side], loop_.header)) continue;
            const value_id negated = out_.negation(condition);
            out_.open(op::if_true, side == 0 ? condition : negated);
            add_jumps(loop_.exits, jump(id, next[side]));
            out_.close();
            out_.emit(op::break_unless, number_type::boolean, side == 0 ? negated : condition);
            return jump(id, next[1 - side]);
        }
        pair_arms(id);
        jumps waiting;
        for (const std::size_t side : {0U, 1U}) {
            out_.open(side == 0 ? op::if_true : op::otherwise, side == 0 ? condition : no_value);
            add_jumps(waiting, follow(jump(id, next[side])));
            out_.close();
        }
        return waiting;
    }

    jumps write_forever(block_id header) {
        out_.open(op::forever);
        open_loop outer = std::exchange(loop_, {header, out_.depth(), true});
        jumps waiting = follow(write_block(header));
        waiting.erase(header);
        if (!waiting.empty()) out_.emit(op::break_unless, number_type::boolean, flag(header, true));
        out_.close();
        add_jumps(waiting, std::exchange(loop_, std::move(outer)).exits);
        return waiting;
    }

    /// Such a loop cannot be left early, so a failed assertion ends only the iteration. The host then aborts.
    void write_body(block_id header, const std::vector<value>& skipped) {
        open_loop outer = std::exchange(loop_, {header, out_.depth()});
        write_instructions(header, skipped);
        jumps waiting = follow(jump(header, flow_[header].successors[0]));
        waiting.erase(header);
        waiting.erase(no_block);
        if (!waiting.empty())
            throw refusal(flow_[waiting.begin()->first].instructions.back(),
                          "leave each() or workers() other than at its end", "let every lane return");
        out_.close();
        loop_ = std::move(outer);
    }

    jumps write_lanes(block_id header, value marker) {
        if (value first = flow_[header].instructions[0]; is_phi(first))
            throw refusal(
                marker,
                fmt::format("change \"{}\" inside each() or workers(), since every lane would change its own copy",
                            llvm::name_of(first).substr(0, llvm::name_of(first).find('.'))),
                "use orime::per_lane, orime::shared or gang.sum");
        const std::optional<std::int64_t> opener = llvm::integer_in(llvm::operand(marker, 0));
        if (!opener)
            throw refusal(marker, "choose between a gang and a worker at run time", "write each in its own branch");
        state_.move_to(marker);
        out_.open(static_cast<op>(*opener));
        memory_.declare_in(header);
        write_body(header, {marker});
        return jump(header, flow_[header].successors[1]);
    }

    /// Opens the loop, and returns the counter as a 64-bit number.
    value_id open_counted(const counted_loop& loop) {
        using enum llvm::comparison;
        const unsigned bits = llvm::bits_in(llvm::TypeOf(loop.counter));
        const bool is_signed = loop.test >= sgt;
        const value_id first = state_.widened(loop.first, is_signed);
        const value_id bound = state_.widened(loop.bound, is_signed);
        if (is_signed) {
            const std::int64_t direction = loop.test == slt || loop.test == sle ? 1 : -1;
            value_id step = out_.index(direction * std::abs(llvm::integer_in(loop.step).value_or(1)));
            if (!llvm::integer_in(loop.step)) { // With a step that is not positive, it would not start or not end.
                const value_id given = state_.widened(loop.step, true);
                step =
                    out_.select(out_.compare(op::greater, given, out_.index(0)), out_.scaled(given, direction), step);
            }
            return out_.open(op::for_each, first,
                             out_.moved(bound, loop.test == sle || loop.test == sge ? direction : 0), step);
        }
        const std::int64_t start = llvm::integer_in(loop.first).value_or(-1);
        if (start == 0 || (loop.test == ult && (bits < 64 || (start > 0 && start <= INT32_MAX))))
            return out_.open(op::for_each, first, bound, out_.index(1));
        // An unsigned counter may pass the point where a signed one wraps around, so this counts the iterations.
        const value_id origin = out_.convert(first, number_type::u64);
        const value_id end = out_.convert(bound, number_type::u64);
        value_id count = state_.as_unsigned(state_.narrowed(out_.apply(op::subtract, end, origin), bits), bits);
        if (loop.test == ult) count = out_.select(out_.compare(op::less, origin, end), count, out_.index(0));
        const value_id done =
            out_.open(op::for_each, out_.index(0), out_.convert(count, number_type::i64), out_.index(1));
        return state_.as_unsigned(state_.narrowed(out_.apply(op::add, origin, done), bits), bits);
    }

    jumps write_counted(block_id header, const counted_loop& loop) {
        state_.captures.enter(header);
        for (value next : loop.invariants) lift_instruction(state_, next);
        state_.move_to(flow_[header].instructions.back());
        const value_id wide = out_.convert(open_counted(loop), number_type::i64);
        const unsigned bits = llvm::bits_in(llvm::TypeOf(loop.counter));
        lifted_value& counter = state_.values[loop.counter] = {{state_.narrowed(wide, bits)}};
        if (bits < 64) (loop.test >= llvm::comparison::sgt ? counter.wide_signed : counter.wide_unsigned) = wide;
        std::vector<value> skipped = loop.invariants;
        skipped.push_back(loop.counter);
        write_body(header, skipped);
        // The header runs once more than the body, and what follows may use its values.
        write_instructions(header, loop.invariants);
        return jump(header, flow_[header].successors[1]);
    }

    emission& state_;
    writer& out_;
    const control_flow& flow_;
    own_memory memory_;
    open_loop loop_;
    std::map<std::pair<block_id, bool>, value_id> flags_;
    std::map<block_id, block_id> alternatives_;
    std::unordered_map<value, lifted_value> phis_;
};

} // namespace

void lift_blocks(emission& state) { structurer(state).run(); }

} // namespace orime::lifter

#include "lifter/analysis/loops.hpp"

#include "lifter/analysis/unsupported.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

namespace orime::lifter {
namespace {

using llvm::comparison;
using llvm::opcode;
using llvm::value;

bool has_effect(value instruction) {
    const opcode operation = llvm::opcode_of(instruction);
    if (operation == opcode::load) return llvm::GetOrdering(instruction) != 0;
    if (operation != opcode::call) return !accesses_of(instruction).empty();
    const std::string symbol = llvm::callee_name(instruction);
    return !is_hint(symbol) && !symbol.starts_with("orime.") && symbol != "orime_array_element" &&
           symbol != "orime_scalar_value";
}

/// C++ lets two pointers reach the same number only if they agree on its type, or if one is for bytes.
bool may_overlap(const memory_access& a, const memory_access& b) {
    return !a.type || !b.type || a.bytes == 1 || b.bytes == 1 || a.type == b.type;
}

class invariance {
public:
    invariance(kernel_facts& facts, block_id header) : facts_(facts), header_(header) {}

    /// Returns whether the value is the same in each iteration, and then lists what computes it.
    bool add(value given) {
        if (!llvm::is_instruction(given) || std::ranges::find(found, given) != found.end()) return true;
        const block_id block = facts_.flow.block_of(given);
        if (!facts_.flow.is_in_loop(block, header_)) return true;
        const opcode operation = llvm::opcode_of(given);
        // The header runs even if the body does not, so only its instructions can be trusted not to fail.
        const bool is_harmless = llvm::is_pointer(given) || operation == opcode::sext || operation == opcode::zext ||
                                 (operation == opcode::load && facts_.is_read_on_host(llvm::operand(given, 0)));
        if (operation == opcode::phi || has_effect(given) || (block != header_ && !is_harmless) || may_change(given))
            return false;
        if (!std::ranges::all_of(llvm::operands_of(given), [&](value next) { return add(next); })) return false;
        found.push_back(given);
        return true;
    }

    std::vector<value> found;

private:
    bool may_change(value instruction) {
        for (const memory_access& read : accesses_of(instruction)) {
            if (facts_.is_read_on_host(read.pointer)) continue;
            for (const target& one : facts_.pointers.targets_of(read.pointer))
                for (std::size_t other = 0; other < facts_.shapes.size(); ++other)
                    if (is_changed_through(read, one.root, other)) return true;
        }
        return false;
    }

    [[nodiscard]] bool is_changed_through(const memory_access& read, std::size_t own, std::size_t other) const {
        const std::deque<root>& roots = facts_.pointers.roots();
        if (own != other && (roots[own].base < 0 || roots[other].base < 0)) return false;
        return std::ranges::any_of(facts_.shapes[other].writes, [&](value write) {
            return facts_.flow.is_in_loop(facts_.flow.block_of(write), header_) &&
                   (own == other || may_overlap(read, accesses_of(write)[0]));
        });
    }

    kernel_facts& facts_;
    block_id header_;
};

bool leaves_only_from_header(const control_flow& flow, block_id header) {
    std::unordered_set<block_id> seen{header};
    for (std::vector<block_id> pending{header}; !pending.empty();) {
        const block_id from = pending.back();
        pending.pop_back();
        for (const block_id next : flow[from].successors) {
            if (!flow.is_in_loop(next, header) && from != header && !is_dead_end(flow, next)) return false;
            if (flow.is_in_loop(next, header) && seen.insert(next).second) pending.push_back(next);
        }
    }
    return true;
}

/// Returns the test that holds for (b, a) if this one holds for (a, b).
comparison mirrored(comparison test) {
    using enum comparison;
    constexpr std::array tests{eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge};
    return tests[static_cast<std::size_t>(test) - static_cast<std::size_t>(eq)];
}

/// Returns whether the counter surely meets its bound before it wraps around.
bool cannot_wrap(const counted_loop& loop, bool has_no_overflow) {
    using enum comparison;
    const std::optional<std::int64_t> step = llvm::integer_in(loop.step);
    if (loop.test < sgt) return step == 1 && !loop.subtracts && (loop.test == ult || loop.test == ne);
    const bool rises = loop.test == slt || loop.test == sle;
    return has_no_overflow && (step ? *step != 0 && *step != INT64_MIN && ((*step > 0) != loop.subtracts) == rises
                                    : loop.subtracts != rises);
}

} // namespace

bool is_dead_end(const control_flow& flow, block_id id) {
    return llvm::opcode_of(flow[id].instructions.back()) == opcode::unreachable;
}

value lane_marker(const control_flow& flow, block_id header) {
    if (flow[header].successors.size() != 2) return nullptr;
    value condition = llvm::GetCondition(flow[header].instructions.back());
    return llvm::callee_name(condition) == "orime_next_lane" ? condition : nullptr;
}

block_id lanes_around(const control_flow& flow, block_id id) {
    block_id loop = flow[id].loop;
    while (loop != no_block && lane_marker(flow, loop) == nullptr) loop = flow[loop].outer_loop;
    return loop;
}

std::optional<counted_loop> find_counted_loop(kernel_facts& facts, block_id header) {
    const control_flow& flow = facts.flow;
    const control_flow::node& head = flow[header];
    if (head.successors.size() != 2 || !flow.is_in_loop(head.successors[0], header) ||
        flow.is_in_loop(head.successors[1], header))
        return {};
    value test = llvm::GetCondition(head.instructions.back());
    if (llvm::opcode_of(test) != opcode::icmp || std::ranges::any_of(head.instructions, has_effect) ||
        !leaves_only_from_header(flow, header))
        return {};

    for (const unsigned side : {0U, 1U}) {
        // An int is often compared with a longer bound.
        value compared = llvm::operand(test, side);
        const bool is_signed = llvm::GetICmpPredicate(test) >= comparison::sgt;
        value counter = is_signed && llvm::opcode_of(compared) == opcode::sext ? llvm::operand(compared, 0) : compared;
        if (llvm::opcode_of(counter) != opcode::phi || flow.block_of(counter) != header ||
            llvm::GetNumOperands(counter) != 2)
            continue;
        const unsigned latch = flow.is_in_loop(flow.id_of(llvm::GetIncomingBlock(counter, 0)), header) ? 0 : 1;
        value next = llvm::operand(counter, latch);
        const opcode operation = llvm::opcode_of(next);
        if ((operation != opcode::add && operation != opcode::sub) || llvm::operand(next, 0) != counter) continue;

        counted_loop made{counter,
                          llvm::operand(counter, 1 - latch),
                          llvm::operand(test, 1 - side),
                          llvm::operand(next, 1),
                          operation == opcode::sub,
                          side == 0 ? llvm::GetICmpPredicate(test) : mirrored(llvm::GetICmpPredicate(test)),
                          {}};
        invariance hoisted(facts, header);
        if (!cannot_wrap(made, facts.without_signed_overflow.contains(next)) || !hoisted.add(made.bound) ||
            !hoisted.add(made.step))
            continue;
        made.invariants = std::move(hoisted.found);
        return made;
    }
    return {};
}

} // namespace orime::lifter

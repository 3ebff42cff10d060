#include "core/lowering/barriers.hpp"

#include "core/ir/analysis.hpp"

#include <algorithm>
#include <set>

namespace orime::detail {
namespace {

/// Two accesses of the same kind need no barrier between them, unless the kind is `write`: a single lane makes all of a
/// gang's or a worker's stores, and atomics of one operation commute. Those are numbered from `first_atomic`.
enum access_kind : int { read, write, gang_write, worker_write, first_atomic };

using access_set = std::set<std::pair<std::int64_t, int>>;

bool conflict(const access_set& earlier, const access_set& later) {
    return std::ranges::any_of(later, [&](const auto& b) {
        return std::ranges::any_of(
            earlier, [&](const auto& a) { return a.first == b.first && (a.second != b.second || a.second == write); });
    });
}

void include(access_set& all, const access_set& more) { all.insert(more.begin(), more.end()); }

class barrier_pass {
public:
    barrier_pass(const ir::function& body, bool aliased)
        : body_(body), aliased_(aliased), end_of_(ir::find_ends(body)), uses_(ir::count_uses(body)), needed_(body) {}

    ir::per_value<bool> run() {
        walk(0, body_.size(), gang_level::gang);
        return needed_;
    }

private:
    /// Returns an alias class: arrays that may share memory get the same number.
    [[nodiscard]] std::int64_t alias_class(std::uint64_t array) const {
        const ir::parameter& given = body_.parameters[array];
        if (given.kind == parameter_kind::shared && given.length == 0) return -2 - static_cast<int>(given.type);
        return given.kind == parameter_kind::array && aliased_ ? -1 : static_cast<std::int64_t>(array);
    }

    [[nodiscard]] int kind_of(value_id id, gang_level level) const {
        const ir::statement& access = body_[id];
        if (access.op == opcode::load) return read;
        if (access.op == opcode::atomic && uses_[id] == 0 && atomic_kind{access.detail} < atomic_kind::exchange)
            return first_atomic + access.detail;
        return level == gang_level::gang ? gang_write : level == gang_level::worker ? worker_write : write;
    }

    [[nodiscard]] access_set accesses(value_id first, value_id last, gang_level level) const {
        access_set found;
        for (value_id id = first; id < last; ++id) {
            const ir::statement& next = body_[id];
            if (ir::spreads_lanes(next.op)) {
                include(found, accesses(id + 1, end_of_[id], level_inside(next.op, level)));
                id = end_of_[id];
            } else if (ir::accesses_array(next.op) && body_.parameters[next.immediate].kind <= parameter_kind::shared) {
                found.emplace(alias_class(next.immediate), kind_of(id, level));
            }
        }
        return found;
    }

    /// Returns the position after the statement, its body, and any `otherwise` that goes with it.
    [[nodiscard]] value_id after(value_id id) const {
        if (!ir::opens_body(body_[id].op)) return id + 1;
        const value_id next = end_of_[id] + 1;
        return next < body_.size() && body_[next].op == opcode::otherwise ? after(next) : next;
    }

    /// Returns the accesses since the last barrier. A barrier between a body and the code before it goes in front of
    /// the body, which keeps it out of loops.
    access_set walk(value_id first, value_id last, gang_level level) {
        access_set pending;
        for (value_id id = first; id < last; id = after(id)) {
            const opcode op = body_[id].op;
            const access_set own = accesses(id, after(id), level);
            // An atomic's result is broadcast through shared memory, which all lanes must have finished reading.
            needed_[id] = conflict(pending, own) || (op == opcode::atomic && uses_[id] > 0);
            if (needed_[id]) pending.clear();
            if (op == opcode::break_unless) include(at_exits_, pending);
            if (!ir::opens_body(op) || level_inside(op, level) == gang_level::lane)
                include(pending, own);
            else
                for (value_id part = id; part < after(id); part = end_of_[part] + 1)
                    include(pending, walk_body(part, level_inside(op, level)));
        }
        return pending;
    }

    access_set walk_body(value_id opener, gang_level level) {
        const value_id end = end_of_[opener];
        if (body_[opener].op != opcode::for_each && body_[opener].op != opcode::forever)
            return walk(opener + 1, end, level);

        access_set outer_exits = std::exchange(at_exits_, {});
        access_set left = walk(opener + 1, end, level);
        needed_[end] = conflict(left, accesses(opener + 1, end, level)); // The next iteration may conflict.
        if (needed_[end]) left.clear();
        include(left, std::exchange(at_exits_, std::move(outer_exits)));
        return left;
    }

    const ir::function& body_;
    bool aliased_;
    ir::per_value<value_id> end_of_;
    ir::per_value<int> uses_;
    ir::per_value<bool> needed_;
    access_set at_exits_; ///< The accesses that are pending where the innermost loop breaks.
};

} // namespace

ir::per_value<bool> place_barriers(const ir::function& body, bool aliased) { return barrier_pass(body, aliased).run(); }

} // namespace orime::detail

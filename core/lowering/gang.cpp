#include "core/lowering/gang.hpp"

#include "core/ir/analysis.hpp"
#include "core/lowering/barriers.hpp"
#include "core/lowering/emit.hpp"

#include <orime/math.hpp>

#include <limits>

namespace orime::detail {
namespace {

using condition = kernel_value<bool>;

/// All lanes must reach every barrier. So where workers diverge around one, all of them take every path, predicated by
/// a mask. A null mask is always true.
using mask = const condition*;

class gang_pass {
public:
    gang_pass(const ir::function& body, const kernel_key& key)
        : body_(body), key_(key), end_of_(ir::find_ends(body)), uses_(ir::count_uses(body)),
          barrier_before_(place_barriers(body, key.aliased)), new_id_(body) {
        for (const ir::parameter& given : body.parameters) builder_.declare(given);
    }

    ir::function run() {
        emit(0, body_.size(), gang_level::gang, nullptr);
        return builder_.finish();
    }

private:
    /// Dimension 0 is the fastest.
    [[nodiscard]] index_value lane_index(std::size_t dimension) const {
        const auto rank = static_cast<std::size_t>(key_.kernels.front()->code().gang_rank);
        kernel_value<std::uint32_t> rest = builtin(opcode::lane);
        const auto extent = [&](std::size_t d) { return static_cast<std::uint32_t>(key_.gang[rank - 1 - d]); };
        std::uint32_t faster = 1;
        for (std::size_t d = 0; d < dimension; ++d) faster *= extent(d);
        if (faster > 1) return dimension + 1 == rank ? rest / faster : rest / faster % extent(dimension);
        return dimension + 1 == rank ? rest : rest % extent(dimension);
    }

    [[nodiscard]] condition is_first(gang_level level) const {
        return (level == gang_level::gang ? builtin(opcode::lane) : lane_index(0)) == 0;
    }

    template <class Body>
    static void when_active(mask active, const Body& body) {
        if (active == nullptr)
            body();
        else
            when(*active, body);
    }

    value_id copy(value_id id) {
        ir::statement next = body_[id];
        ir::rename_operands(next, new_id_);
        return new_id_[id] = builder_.append(next);
    }

    template <class T>
    [[nodiscard]] kernel_value<T> operand(value_id id, std::size_t k) const {
        return kernel_value<T>(defined_by{new_id_[body_[id].operands[k]]});
    }

    int shared_scratch(number_type type, std::int64_t length) {
        const auto [entry, is_new] = scratch_arrays_.try_emplace({type, length});
        if (is_new) entry->second = builder_.declare({.kind = parameter_kind::shared, .type = type, .length = length});
        return entry->second;
    }

    [[nodiscard]] bool has_barrier(value_id first, value_id last) const {
        while (first < last && !barrier_before_[first]) ++first;
        return first < last;
    }

    void emit(value_id first, value_id last, gang_level level, mask active) {
        for (value_id id = first; id < last; ++id) {
            const opcode op = body_[id].op;
            if (barrier_before_[id]) synchronise(opcode::barrier);
            if (!ir::opens_body(op)) {
                emit_statement(id, level, active);
                continue;
            }
            const value_id next = end_of_[id] + 1;
            const value_id end = next < last && body_[next].op == opcode::otherwise ? end_of_[next] : end_of_[id];
            if (ir::spreads_lanes(op))
                when_active(active, [&] { emit(id + 1, end, level_inside(op, level), nullptr); });
            else if (level == gang_level::worker && has_barrier(id + 1, end + 1))
                emit_masked(id, end, active);
            else
                when_active(active, [&] { emit_bodies(id, end, level); });
            id = end;
        }
        if (last < body_.size() && barrier_before_[last]) synchronise(opcode::barrier);
    }

    void emit_bodies(value_id first, value_id end, gang_level level) {
        for (value_id opener = first; opener < end; opener = end_of_[opener] + 1) {
            copy(opener);
            emit(opener + 1, end_of_[opener], level, nullptr);
            copy(end_of_[opener]);
        }
    }

    void emit_masked(value_id opener, value_id end, mask active) {
        condition inside = active == nullptr ? condition(true) : *active;
        const auto emit_body = [&](value_id first, const condition& own) {
            emit(first + 1, end_of_[first], gang_level::worker, std::addressof(own));
        };
        if (body_[opener].op == opcode::if_true) {
            const condition then = inside & operand<bool>(opener, 0);
            const condition otherwise = inside & !then;
            emit_body(opener, then);
            if (end != end_of_[opener]) emit_body(end_of_[opener] + 1, otherwise);
        } else if (body_[opener].op == opcode::forever) {
            for (trace::body loop(opcode::forever); loop.next();) emit_body(opener, inside);
        } else {
            index_value index = +operand<std::int64_t>(opener, 0);
            const index_value last = operand<std::int64_t>(opener, 1);
            const index_value step = operand<std::int64_t>(opener, 2);
            new_id_[opener] = index.id();
            for (trace::body loop(opcode::forever); loop.next();) {
                break_unless_any(((step > 0) & (index < last)) | ((step < 0) & (index > last)), inside);
                emit_body(opener, inside);
                index += select(inside, step, 0);
            }
        }
    }

    /// Emits a vote: the loop continues as long as any worker is still active.
    void break_unless_any(const condition& wanted, const condition& active) {
        trace::write(active.id(), id_as<bool>(active & wanted));
        const int votes = shared_scratch(number_type::u32, 1);
        synchronise(opcode::barrier);
        when(is_first(gang_level::gang), [&] { store(votes, 0, id_as<std::uint32_t>(0)); });
        synchronise(opcode::barrier);
        when(active & is_first(gang_level::worker),
             [&] { atomic(atomic_kind::bit_or, votes, 0, id_as<std::uint32_t>(1)); });
        synchronise(opcode::barrier);
        trace::emit(opcode::break_unless, number_type::boolean, trace::read(load(votes, 0), number_type::boolean));
    }

    void emit_statement(value_id id, gang_level level, mask active) {
        const ir::statement& next = body_[id];
        const bool changes_shared = (next.op == opcode::store || next.op == opcode::atomic) &&
                                    body_.parameters[next.immediate].kind != parameter_kind::local;
        const bool may_fault = next.op == opcode::load || next.op == opcode::divide || next.op == opcode::remainder;
        if (next.op == opcode::gang_lane) {
            new_id_[id] = lane_index(next.immediate).id();
        } else if (changes_shared && level != gang_level::lane) {
            emit_once(id, level, active);
        } else if (active == nullptr || (ir::is_pure(next.op) && !may_fault)) {
            copy(id);
        } else if (next.op == opcode::break_unless) {
            break_unless_any(operand<bool>(id, 0), *active);
        } else if (may_fault) {
            const value_id result = trace::emit(opcode::copy, next.type, trace::constant(next.type, 0));
            when(*active, [&] { trace::write(result, copy(id)); });
            new_id_[id] = result;
        } else {
            when(*active, [&] { copy(id); });
        }
    }

    /// Only the first lane makes the store or the atomic, and it broadcasts an atomic's result to the others.
    void emit_once(value_id id, gang_level level, mask active) {
        const condition leads = active == nullptr ? is_first(level) : condition(is_first(level) & *active);
        if (uses_[id] == 0) return when(leads, [&] { copy(id); });

        const number_type type = body_[id].type;
        const bool by_worker = level == gang_level::worker;
        const int broadcast = shared_scratch(type, by_worker ? key_.gang[0] : 1);
        const index_value own = by_worker ? lane_index(1) : index_value(0);
        when(is_first(level), [&] { store(broadcast, own, trace::constant(type, 0)); });
        when(leads, [&] { store(broadcast, own, copy(id)); });
        synchronise(opcode::barrier);
        new_id_[id] = load(broadcast, own);
    }

    const ir::function& body_;
    const kernel_key& key_;
    ir::per_value<value_id> end_of_;
    ir::per_value<int> uses_;
    ir::per_value<bool> barrier_before_;
    ir::per_value<value_id> new_id_;
    ir::builder builder_;
    std::map<std::pair<number_type, std::int64_t>, int> scratch_arrays_;
};

} // namespace

ir::function spread_over_lanes(const ir::function& body, const kernel_key& key) { return gang_pass(body, key).run(); }

} // namespace orime::detail

// Writes a persistent kernel, which repeats a small graph many times in one launch. The same lane takes the
// same items of every loop. Each lane keeps the scalars in registers and repeats their arithmetic, so the grid
// syncs only where the kernel key says.
#include "core/lowering/grid_sync.hpp"
#include "core/lowering/group_reduction.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

namespace orime::detail {
namespace {

/// After this many rounds the host launches the kernel again, because a display's watchdog kills long kernels.
constexpr std::int64_t rounds_per_launch = 1024;

class persistent_writer {
public:
    persistent_writer(kernel_writer& writer, const kernel_key& key)
        : writer_(writer), key_(key), lane_(builtin(opcode::lane)), group_(builtin(opcode::group)),
          groups_(builtin(opcode::group_count)), sync_(writer, key), scalars_(writer.load_scalars()) {}

    void write() {
        if (!key_.calls_roll) return write_rounds();
        std::tie(group_, groups_) = sync_.call_roll(writer_);
        when(groups_ > 0, [&] { write_rounds(); });
    }

private:
    void write_rounds() {
        index_value rounds = 0;
        const auto continues = [&] { return (rounds < rounds_per_launch) & passes_remain(); };
        const auto write_round = [&] {
            for (std::size_t k = 0; k < key_.kernels.size(); ++k) write_step(k);
            rounds += 1;
        };
        when(passes_remain(), [&] { repeat_while(continues, write_round); }); // Hoisted loads stay inside this test.
        sync_groups(sync_kind::barrier); // A late group must not load the final values as its initial ones.
        when((group_ == 0) & (lane_ == 0), [&] { writer_.store_scalars(changed_); });
    }

    [[nodiscard]] kernel_value<bool> passes_remain() const {
        return index_value(defined_by{make_variables({scalars_.at(writer_.guard_arg())}).front()}) > 0;
    }

    void write_step(std::size_t k) {
        writer_.select_kernel(k);
        if (writer_.kernel().rank() == 0) return update_scalars({});
        const std::vector<int> arguments = writer_.loop_arguments(scalars_);
        if (writer_.kernel().is_reduction()) return update_scalars(reduce(arguments, key_.syncs[k]));

        for_own_leaves([&](const index_value& leaf) {
            with_item_in(leaf, [&](const index_value& position) { writer_.run_item(position, arguments); });
        });
        if (key_.syncs[k] != sync_kind::none) sync_groups(key_.syncs[k]);
    }

    /// Each group takes at least one leaf, which may lie beyond a short loop's end. A cooperative launch has a group
    /// for every leaf.
    template <class Body>
    void for_own_leaves(const Body& body) {
        const index_value leaves = writer_.header_field(header::leaves);
        if (key_.calls_roll)
            for (const auto leaf : range(group_, max(leaves, groups_), groups_)) body(leaf);
        else if (key_.resident_groups == 0)
            for (const auto leaf : range(0, leaves)) body(leaf);
        else
            body(group_);
    }

    template <class Body>
    void with_item_in(const index_value& leaf, const Body& body) {
        const index_value position = leaf * tree::lanes + lane_;
        when(position < writer_.header_field(header::items), [&] { body(position); });
    }

    void update_scalars(const value_list& results) {
        scalar_values latest = scalars_;
        writer_.add_results(results, latest);
        for (const auto& [arg, variable] : scalars_) {
            if (latest.at(arg) == variable) continue;
            trace::write(variable, latest.at(arg));
            changed_[arg] = variable;
            if (arg == writer_.guard_arg())
                trace::emit(opcode::break_unless, number_type::boolean, passes_remain().id());
        }
    }

    value_list reduce(const std::vector<int>& arguments, sync_kind kind) {
        const group_reduction tree(writer_);
        const index_value leaves = writer_.header_field(header::leaves);
        const index_value senders = max(leaves, groups_);
        sync_.begin(kind);
        for_own_leaves([&](const index_value& leaf) {
            const value_list own = make_variables(tree.identity());
            with_item_in(leaf, [&](const index_value& position) {
                assign(own, tree.combine(own, writer_.run_item(position, arguments)));
            });
            tree.set(lane_, own);
            tree.join_in_first_lane([&](const value_list& partial) { sync_.publish(leaf, partial); });
        });
        const value_list partial = make_variables(tree.identity());
        sync_.gather(senders, partial);
        when(lane_ >= leaves, [&] { assign(partial, tree.identity()); });
        tree.set(group_reduction::place_of_leaf(lane_), partial);
        return tree.pad(tree.join_in_every_lane());
    }

    void sync_groups(sync_kind kind) {
        synchronise(opcode::barrier);
        if (key_.resident_groups == 0) return;
        sync_.begin(kind);
        when(lane_ == 0, [&] { sync_.publish(group_, {}); });
        sync_.gather(groups_, {});
        synchronise(opcode::barrier);
    }

    kernel_writer& writer_;
    const kernel_key& key_;
    index_value lane_;
    index_value group_;
    index_value groups_;
    grid_sync sync_;
    scalar_values scalars_;
    scalar_values changed_;
};

} // namespace

void write_persistent(kernel_writer& writer, const kernel_key& key) { persistent_writer(writer, key).write(); }

} // namespace orime::detail

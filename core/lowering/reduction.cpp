// Writes a reduction's kernels. orime/detail/reduction_kernel.hpp walks the same tree on the CPU. Nothing here depends
// on the warp size.
#include "core/lowering/group_reduction.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

#include <fmt/format.h>

#include <functional>

namespace orime::detail {
namespace {

class reduction_writer {
public:
    reduction_writer(kernel_writer& writer, const kernel_key& key)
        : writer_(writer), kernel_(key.main()), tree_(writer), lane_(builtin(opcode::lane)),
          leaves_(writer.header_field(header::leaves)), few_leaves_(key.few_leaves), many_leaves_(key.many_leaves) {
        const bool coherent = key.what == kernel_key::phase::whole_reduction;
        int arg = scratch_arg(kernel_);
        for (const value_id part : tree_.identity())
            partials_.arrays.push_back(writer.array(
                arg++, {.kind = parameter_kind::array, .type = type_of_value(part), .coherent = coherent}));
    }

    /// Declares the arrays that hold the items' values.
    [[nodiscard]] result_arrays stored_items(const kernel_key& key) const {
        result_arrays items;
        int arg = key.first_arg(key.kernels.size()) + (key.guarded ? 1 : 0) - key.first_arg(key.fused);
        for (const value_id part : tree_.identity())
            items.arrays.push_back(writer_.array(arg++, {.kind = parameter_kind::array,
                                                         .type = type_of_value(part),
                                                         .name = fmt::format("values{}", items.arrays.size())}));
        return items;
    }

    void write_items(const std::vector<int>& arguments, const result_arrays& items) {
        const index_value position = builtin(opcode::group) * group_lanes + lane_;
        when(position < writer_.header_field(header::items),
             [&] { items.set(position, writer_.run_item(position, arguments)); });
    }

    /// Writes a grid-stride loop over the leaves. Lane 0 stores each leaf's partial result.
    void write_leaves(const std::function<value_list(const index_value&)>& item_at) {
        const index_value items = writer_.header_field(header::items);
        const index_value length = writer_.header_field(header::leaf_length);
        const index_value first_leaf = builtin(opcode::group);
        for (const auto leaf : range(first_leaf, leaves_, builtin(opcode::group_count))) {
            const value_list total = make_variables(tree_.identity());
            const index_value first = leaf * length;
            const index_value last = min(items, first + length);
            for (const auto position : range(first + lane_, last, tree::lanes))
                assign(total, tree_.combine(total, item_at(position)));
            store_leaf(leaf, total);
        }
    }

    /// Does the same where each leaf is a tile.
    void write_tiles(const std::vector<int>& arguments, std::span<const std::int64_t> tile) {
        const int rank = kernel_.rank();
        const auto count_of = [&](int d) { return writer_.header_field(header::count(d)); };
        const auto tiles_along = [&](int d) { return (count_of(d) + (tile[to_bits(d)] - 1)) / tile[to_bits(d)]; };
        const auto value_of = [](value_id id) { return index_value(defined_by{id}); };
        const index_value first_leaf = builtin(opcode::group);
        for (const auto leaf : range(first_leaf, leaves_, builtin(opcode::group_count))) {
            value_list origin = split_position<std::uint32_t>(leaf, rank, tiles_along), extents;
            value_id volume = id_as<std::int64_t>(1);
            for (int d = 0; value_id & first : origin) {
                first = (value_of(first) * tile[to_bits(d)]).id();
                extents.push_back(min(count_of(d) - value_of(first), tile[to_bits(d)]).id());
                volume = (value_of(volume) * value_of(extents.back())).id();
                ++d;
            }
            const value_list total = make_variables(tree_.identity());
            for (const auto position : range(lane_, value_of(volume), tree::lanes)) {
                value_list iteration =
                    split_position<std::uint32_t>(position, rank, [&](int d) { return value_of(extents[to_bits(d)]); });
                for (std::size_t d = 0; d < iteration.size(); ++d)
                    iteration[d] = (value_of(origin[d]) + value_of(iteration[d])).id();
                assign(total, tree_.combine(total, writer_.run_item(position, iteration, arguments)));
            }
            store_leaf(leaf, total);
        }
    }

    /// Reduces one leaf in a group that has more lanes than the tree. Items pass through shared memory, so any lane may
    /// compute any item. Each warp therefore starts at a multiple of 32 in the last index, where its loads are usually
    /// aligned.
    void write_wide_leaf(const std::vector<int>& arguments, const kernel_key& key) {
        constexpr std::int64_t alignment = 32;
        const auto known = [&](int field) {
            return from_bits<std::int64_t>(key.constants.at(key.first_arg(key.fused) + field));
        };
        const int inner = kernel_.rank() - 1;
        const std::int64_t length = known(header::leaf_length);
        const std::int64_t row = known(header::count(inner));
        std::int64_t lead = known(header::first(inner)) & (alignment - 1);
        std::int64_t padded_row = (lead + row + alignment - 1) / alignment * alignment;
        if (padded_row > row + row / 16) {
            lead = 0;
            padded_row = row;
        }
        const auto padded = [&](const auto& position) {
            return position / unsigned(row) * unsigned(padded_row) + position % unsigned(row) + unsigned(lead);
        };

        result_arrays items;
        for (const value_id part : tree_.identity())
            items.arrays.push_back(writer_.shared_array(type_of_value(part), length));
        const index_value leaf = builtin(opcode::group);
        const auto first = cast<unsigned>(leaf * length);
        const auto last = cast<unsigned>(min(known(header::items), first + length));
        const index_value start = (padded(first) & ~unsigned(alignment - 1)) + lane_;
        for (const auto place : range(start, padded(last - 1) + 1, key.lanes)) {
            const auto along = cast<unsigned>(place) % unsigned(padded_row) - unsigned(lead);
            const auto position = cast<unsigned>(place) / unsigned(padded_row) * unsigned(row) + along;
            when((along < unsigned(row)) & (position >= first),
                 [&] { items.set(position - first, writer_.run_item(position, arguments)); });
        }
        synchronise(opcode::barrier);
        when(lane_ < tree::lanes, [&] {
            const value_list total = make_variables(tree_.identity());
            unrolled(length / tree::lanes, [&](const index_value& pass) {
                const index_value item = lane_ + pass * tree::lanes;
                when(item < last - first, [&] { assign(total, tree_.combine(total, items.get(item))); });
            });
            tree_.set(lane_, total);
        });
        tree_.join_in_first_lane([&](const value_list& result) { partials_.set(place_of(leaf), result); });
    }

    /// Counts this group as finished, and returns true in the last one, which can then read all partial results.
    kernel_value<bool> is_last_to_finish() {
        const int counter =
            writer_.array(scratch_arg(kernel_) + kernel_.result_count(),
                          {.kind = parameter_kind::array, .type = number_type::u32, .name = "finished"});
        const int is_last_group = writer_.shared_array(number_type::boolean, 1);
        when(lane_ == 0, [&] {
            synchronise(opcode::fence);
            const kernel_value<std::uint32_t> earlier(
                defined_by{atomic(atomic_kind::add, counter, 0, id_as<std::uint32_t>(1))});
            const kernel_value<bool> last = earlier == builtin(opcode::group_count) - 1;
            store(is_last_group, 0, last.id());
            when(last, [&] {
                synchronise(opcode::fence);
                store(counter, 0, id_as<std::uint32_t>(0)); // This resets the counter for the next launch.
            });
        });
        synchronise(opcode::barrier);
        return kernel_value<bool>(defined_by{load(is_last_group, 0)});
    }

    /// Combines neighbouring leaves in pairs, level by level, in one group.
    void write_fold() {
        if (few_leaves_) return fold_few();

        index_value spacing = 1;
        if (many_leaves_)
            repeat_while([&] { return leaves_ > spacing * tree::top; },
                         [&] {
                             const index_value span = spacing * tree::radix;
                             const index_value own = lane_ * span;
                             for (const auto first : range(own, leaves_, span * tree::lanes))
                                 partials_.set(place_of(first), join_nodes(first, spacing));
                             synchronise(opcode::barrier);
                             spacing = span;
                         });

        const index_value first = lane_ * spacing * tree::radix;
        const value_list total = make_variables(tree_.identity());
        when(first < leaves_, [&] { assign(total, join_nodes(first, spacing)); });
        tree_.set(group_reduction::place_of_leaf(lane_), total);
        tree_.join_in_first_lane([&](const value_list& result) { writer_.finish_scalars(result); });
    }

private:
    void store_leaf(const index_value& leaf, const value_list& of_lane) {
        tree_.set(lane_, of_lane);
        tree_.join_in_first_lane([&](const value_list& result) { partials_.set(place_of(leaf), result); });
    }

    /// Folds at most 256 leaves, one for each lane.
    void fold_few() {
        tree_.set(group_reduction::place_of_leaf(lane_), join_nodes(lane_, 1, 1));
        tree_.join_in_first_lane([&](const value_list& result) { writer_.finish_scalars(tree_.pad(result)); });
    }

    /// Returns where a leaf's partial result is stored. Each lane reads 16 neighbouring leaves, so the array is
    /// transposed to coalesce those loads.
    [[nodiscard]] index_value place_of(const index_value& leaf) const {
        if (few_leaves_) return leaf;
        const auto number = cast<std::uint64_t>(leaf);
        const auto nodes = cast<std::uint64_t>(leaves_ + (tree::radix - 1)) / tree::radix;
        return cast<std::int64_t>(number % tree::radix * nodes + number / tree::radix);
    }

    /// Combines `count` partial results, starting at `first`. Those past the end count as the identity.
    [[nodiscard]] value_list join_nodes(const index_value& first, const index_value& spacing,
                                        int count = tree::radix) const {
        if (count > 1) {
            const value_list left = join_nodes(first, spacing, count / 2);
            return tree_.combine(left, join_nodes(first + spacing * (count / 2), spacing, count / 2));
        }
        // Loading unconditionally lets all the loads be in flight at once.
        value_list values = partials_.get(place_of(min(first, leaves_ - 1)));
        const kernel_value<bool> exists = first < leaves_;
        for (std::size_t k = 0; k < values.size(); ++k)
            values[k] =
                trace::emit(opcode::select, type_of_value(values[k]), exists.id(), values[k], tree_.identity()[k]);
        return values;
    }

    kernel_writer& writer_;
    const traced_kernel& kernel_;
    group_reduction tree_;
    index_value lane_;
    index_value leaves_;
    bool few_leaves_;
    bool many_leaves_;
    result_arrays partials_;
};

} // namespace

void write_reduction(kernel_writer& writer, const kernel_key& key) {
    reduction_writer reduction(writer, key);
    const std::vector<int> arguments = writer.loop_arguments();
    const bool stores_items = key.what == kernel_key::phase::items;
    const result_arrays items = stores_items || key.loads_items ? reduction.stored_items(key) : result_arrays{};
    const auto item_at = [&](const index_value& position) {
        return key.loads_items ? items.get(position) : writer.run_item(position, arguments);
    };
    writer.guarded([&] {
        if (stores_items) return reduction.write_items(arguments, items);
        if (key.tile) return reduction.write_tiles(arguments, *key.tile);
        if (key.wide) return reduction.write_wide_leaf(arguments, key);
        if (key.what != kernel_key::phase::fold) reduction.write_leaves(item_at);
        if (key.what == kernel_key::phase::fold) reduction.write_fold();
        if (key.what == kernel_key::phase::whole_reduction)
            when(reduction.is_last_to_finish(), [&] { reduction.write_fold(); });
    });
}

} // namespace orime::detail

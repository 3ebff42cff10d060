// The reduction tree as a kernel. orime/detail/reduction_kernel.hpp walks the same tree natively.
// Nothing here depends on the width of a warp.
#include "core/lowering/writer.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

namespace orime::detail {
namespace {

static_assert(tree::lanes == tree::radix * tree::radix && tree::top == tree::lanes * tree::radix);

/// Statements for each number of the result. The sum of two double_floats has more.
constexpr int long_combine = 12;

/// One array for each part of the result.
struct result_arrays {
    std::vector<int> arrays;

    [[nodiscard]] value_list get(const index_value& index) const {
        value_list values;
        for (const int array : arrays) values.push_back(load(array, index));
        return values;
    }
    void set(const index_value& index, const value_list& values) const {
        for (std::size_t k = 0; k < arrays.size(); ++k) store(arrays[k], index, values[k]);
    }
};

number_type type_of_value(value_id value) { return ir::builder::active().definition(value).type; }

value_list make_variables(value_list values) {
    for (value_id& value : values) value = trace::emit(opcode::copy, type_of_value(value), value);
    return values;
}

void assign(const value_list& variables, const value_list& values) {
    for (std::size_t k = 0; k < variables.size(); ++k) trace::write(variables[k], values[k]);
}

class reduction_writer {
public:
    reduction_writer(kernel_writer& writer, const recipe& order)
        : writer_(writer), kernel_(*order.kernels.front()), lane_(builtin(opcode::lane)),
          leaves_(writer.header_field(header::leaves)), few_leaves_(order.few_leaves) {
        const int parts = kernel_.result_count();
        const int first_identity = header::size(kernel_.rank()) + kernel_.argument_count();
        const bool coherent = order.what == recipe::phase::whole_reduction;
        for (int k = 0; k < parts; ++k) {
            const int operand = kernel_.argument_count() + k;
            const number_type type = kernel_.operands()[static_cast<std::size_t>(operand)].type;
            identity_.push_back(writer.number(first_identity + k, type));
            partials_.arrays.push_back(writer.array(
                first_identity + 2 * parts + k, {.kind = parameter_kind::array, .type = type, .coherent = coherent}));
            shared_.arrays.push_back(writer.shared_array(type, tree::lanes + tree::radix));
        }
    }

    /// Each group takes every group_count-th leaf, and lane 0 stores their results.
    void write_leaves(const std::vector<int>& arguments) {
        const index_value items = writer_.header_field(header::items);
        const index_value length = writer_.header_field(header::leaf_length);
        const index_value first_leaf = builtin(opcode::group);
        for (const auto leaf : range(first_leaf, leaves_, builtin(opcode::group_count))) {
            const value_list total = make_variables(identity_);
            const index_value first = leaf * length;
            const index_value last = min(items, first + length);
            for (const auto position : range(first + lane_, last, tree::lanes))
                assign(total, combine(total, writer_.run_item(position, arguments)));
            join_lanes(total, [&](const value_list& result) { partials_.set(leaf, result); });
        }
    }

    /// One leaf to a wide group. Its lanes are free to take the items so that each warp starts at a multiple of 32 in
    /// the last index, as rows of arrays usually do.
    void write_wide_leaf(const std::vector<int>& arguments, const recipe& order) {
        constexpr std::int64_t alignment = 32;
        const auto known = [&](int field) { return from_bits<std::int64_t>(order.constants.at(field)); };
        const int inner = kernel_.rank() - 1;
        const std::int64_t length = known(header::leaf_length);
        const std::int64_t row = known(header::count(inner));
        std::int64_t lead = known(header::first(inner)) & (alignment - 1);
        std::int64_t padded_row = (lead + row + alignment - 1) / alignment * alignment;
        if (padded_row > row + row / 16) lead = 0, padded_row = row;
        const auto padded = [&](const auto& position) {
            return position / unsigned(row) * unsigned(padded_row) + position % unsigned(row) + unsigned(lead);
        };

        result_arrays items;
        for (const value_id part : identity_) items.arrays.push_back(writer_.shared_array(type_of_value(part), length));
        const index_value leaf = builtin(opcode::group);
        const auto first = cast<unsigned>(leaf * length);
        const auto last = cast<unsigned>(min(known(header::items), first + length));
        const index_value start = (padded(first) & ~unsigned(alignment - 1)) + lane_;
        for (const auto place : range(start, padded(last - 1) + 1, order.lanes)) {
            const auto along = cast<unsigned>(place) % unsigned(padded_row) - unsigned(lead);
            const auto position = cast<unsigned>(place) / unsigned(padded_row) * unsigned(row) + along;
            when((along < unsigned(row)) & (position >= first),
                 [&] { items.set(position - first, writer_.run_item(position, arguments)); });
        }
        synchronise(opcode::barrier);
        when(lane_ < tree::lanes, [&] {
            const value_list total = make_variables(identity_);
            for (const auto item : range(lane_, last - first, tree::lanes))
                assign(total, combine(total, items.get(item)));
            shared_.set(lane_, total);
        });
        join_shared([&](const value_list& result) { partials_.set(leaf, result); });
    }

    /// Counts this group as finished. True in the last one, which sees all partial results.
    kernel_value<bool> finishes_last() {
        const int counter =
            writer_.array(scratch_slot(kernel_) + kernel_.result_count(),
                          {.kind = parameter_kind::array, .type = number_type::u32, .name = "finished"});
        const int verdict = writer_.shared_array(number_type::boolean, 1);
        when(lane_ == 0, [&] {
            synchronise(opcode::fence);
            const kernel_value<std::uint32_t> earlier(
                defined_by{atomic(atomic_kind::add, counter, 0, id_as<std::uint32_t>(1))});
            const kernel_value<bool> last = earlier == builtin(opcode::group_count) - 1;
            store(verdict, 0, last.id());
            when(last, [&] {
                synchronise(opcode::fence);
                store(counter, 0, id_as<std::uint32_t>(0)); // Ready for the next launch.
            });
        });
        synchronise(opcode::barrier);
        return kernel_value<bool>(defined_by{load(verdict, 0)});
    }

    /// Joins neighbouring leaves in pairs, level by level, in one group.
    void write_fold() {
        // With the nodes in bit-reversed order, halving the lanes joins neighbours.
        index_value node = 0;
        for (int bit = 1; bit < tree::lanes; bit *= 2) node = node * 2 + cast<int>((lane_ & bit) != 0);
        if (few_leaves_) return fold_few(node);

        index_value spacing = 1;
        repeat_while([&] { return leaves_ > spacing * tree::top; },
                     [&] {
                         const index_value span = spacing * tree::radix;
                         const index_value own = lane_ * span;
                         for (const auto first : range(own, leaves_, span * tree::lanes))
                             partials_.set(first, join_nodes(first, spacing));
                         synchronise(opcode::barrier);
                         spacing = span;
                     });

        const index_value first = node * spacing * tree::radix;
        const value_list total = make_variables(identity_);
        when(first < leaves_, [&] { assign(total, join_nodes(first, spacing)); });
        join_lanes(total, [&](const value_list& result) { writer_.finish_scalars(result); });
    }

private:
    /// One leaf to a lane. The levels above meet only padding.
    void fold_few(const index_value& node) {
        join_lanes(join_nodes(node, 1, 1), [&](value_list result) {
            for (int width = tree::lanes; width < tree::top; width *= 2) result = combine(result, identity_);
            writer_.finish_scalars(result);
        });
    }

    [[nodiscard]] value_list combine(value_list a, const value_list& b) const {
        a.insert(a.end(), b.begin(), b.end());
        return call(kernel_.combine(), a);
    }

    /// Joins `radix` values, each lane of the first half with its twin in the second, again and again.
    [[nodiscard]] value_list halve(const index_value& first, int spacing, int offset = 0, int stride = 1) const {
        if (kernel_.combine().size() > long_combine * kernel_.result_count()) return halve_in_place(first, spacing);
        if (stride == tree::radix) return shared_.get(first + offset * spacing);
        const value_list even = halve(first, spacing, offset, 2 * stride);
        return combine(even, halve(first, spacing, offset + stride, 2 * stride));
    }

    /// The same tree as a loop, so that a long combine is compiled once and not 15 times.
    [[nodiscard]] value_list halve_in_place(const index_value& first, int spacing) const {
        index_value half = tree::radix / 2;
        for (const auto twin : range(index_value(tree::radix - 1), 0, -1)) {
            half = select(twin < half, half / 2, half);
            const index_value own = first + (twin - half) * spacing;
            const value_list even = shared_.get(own);
            shared_.set(own, combine(even, shared_.get(first + twin * spacing)));
        }
        return shared_.get(first);
    }

    /// Joins the values of all lanes, and has lane 0 use the result.
    template <class Use>
    void join_lanes(const value_list& value, const Use& use) {
        shared_.set(lane_, value);
        join_shared(use);
    }

    template <class Use>
    void join_shared(const Use& use) {
        synchronise(opcode::barrier);
        // The second round has its own room, so that other lanes may go on to the next leaf meanwhile.
        when(lane_ < tree::radix, [&] { shared_.set(lane_ + tree::lanes, halve(lane_, tree::radix)); });
        synchronise(opcode::barrier);
        when(lane_ == 0, [&] { use(halve(tree::lanes, 1)); });
    }

    /// Joins `count` partial results from `first` on. Those past the end count as the identity.
    [[nodiscard]] value_list join_nodes(const index_value& first, const index_value& spacing,
                                        int count = tree::radix) const {
        if (count > 1) {
            const value_list left = join_nodes(first, spacing, count / 2);
            return combine(left, join_nodes(first + spacing * (count / 2), spacing, count / 2));
        }
        // Loading unconditionally lets all the loads be in flight at once.
        value_list values = partials_.get(min(first, leaves_ - 1));
        const kernel_value<bool> exists = first < leaves_;
        for (std::size_t k = 0; k < values.size(); ++k)
            values[k] = trace::emit(opcode::select, type_of_value(values[k]), exists.id(), values[k], identity_[k]);
        return values;
    }

    kernel_writer& writer_;
    const traced_kernel& kernel_;
    index_value lane_;
    index_value leaves_;
    bool few_leaves_;
    value_list identity_;
    result_arrays partials_;
    result_arrays shared_;
};

} // namespace

void write_reduction(kernel_writer& writer, const recipe& order) {
    reduction_writer reduction(writer, order);
    const std::vector<int> arguments = writer.loop_arguments();
    writer.guarded([&] {
        if (order.wide) return reduction.write_wide_leaf(arguments, order);
        if (order.what != recipe::phase::fold) reduction.write_leaves(arguments);
        if (order.what == recipe::phase::fold) reduction.write_fold();
        if (order.what == recipe::phase::whole_reduction)
            when(reduction.finishes_last(), [&] { reduction.write_fold(); });
    });
}

} // namespace orime::detail

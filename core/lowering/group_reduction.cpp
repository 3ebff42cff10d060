#include "core/lowering/group_reduction.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

namespace orime::detail {

static_assert(tree::lanes == tree::radix * tree::radix && tree::top == tree::lanes * tree::radix);

value_list result_arrays::get(const index_value& index) const {
    value_list values;
    for (const int array : arrays) values.push_back(load(array, index));
    return values;
}

void result_arrays::set(const index_value& index, const value_list& values) const {
    for (std::size_t k = 0; k < arrays.size(); ++k) store(arrays[k], index, values[k]);
}

group_reduction::group_reduction(kernel_writer& writer) : kernel_(writer.kernel()), lane_(builtin(opcode::lane)) {
    int arg = header::size(kernel_.rank()) + kernel_.argument_count();
    for (const ir::parameter& part : kernel_.results()) {
        identity_.push_back(writer.number(arg++, part.type));
        shared_.arrays.push_back(writer.shared_array(part.type, tree::lanes + tree::radix));
    }
}

value_list group_reduction::combine(value_list a, const value_list& b) const {
    a.insert(a.end(), b.begin(), b.end());
    return call(kernel_.combine(), a);
}

index_value group_reduction::place_of_leaf(const index_value& leaf) {
    index_value reversed = 0;
    for (int bit = 1; bit < tree::lanes; bit *= 2) reversed = reversed * 2 + cast<int>((leaf & bit) != 0);
    return reversed;
}

value_list group_reduction::pad(value_list result) const {
    for (int width = tree::lanes; width < tree::top; width *= 2) result = combine(result, identity_);
    return result;
}

value_list group_reduction::join_in_every_lane() const {
    join_first_round();
    if (!has_long_combine()) return halve(tree::lanes, 1);
    when(lane_ == 0, [&] { static_cast<void>(halve_in_place(tree::lanes, 1)); });
    synchronise(opcode::barrier);
    return shared_.get(tree::lanes);
}

// The second round has separate shared memory, so that the other lanes can start on the next leaf meanwhile.
void group_reduction::join_first_round() const {
    synchronise(opcode::barrier);
    when(lane_ < tree::radix, [&] { shared_.set(lane_ + tree::lanes, halve(lane_, tree::radix)); });
    synchronise(opcode::barrier);
}

bool group_reduction::has_long_combine() const {
    constexpr int max_statements = 12; // This is for each part of the result. A sum of double_floats exceeds it.
    return kernel_.combine().size() > max_statements * kernel_.result_count();
}

/// Reduces `radix` values by combining each one in the first half with its partner in the second, until one is left.
value_list group_reduction::halve(const index_value& first, int spacing, int offset, int stride) const {
    if (has_long_combine()) return halve_in_place(first, spacing);
    if (stride == tree::radix) return shared_.get(first + offset * spacing);
    const value_list even = halve(first, spacing, offset, 2 * stride);
    return combine(even, halve(first, spacing, offset + stride, 2 * stride));
}

/// Walks the same tree in a loop, so that a long combine function is compiled once and not 15 times.
value_list group_reduction::halve_in_place(const index_value& first, int spacing) const {
    index_value half = tree::radix / 2;
    for (const auto partner : range(index_value(tree::radix - 1), 0, -1)) {
        half = select(partner < half, half / 2, half);
        const index_value own = first + (partner - half) * spacing;
        const value_list even = shared_.get(own);
        shared_.set(own, combine(even, shared_.get(first + partner * spacing)));
    }
    return shared_.get(first);
}

} // namespace orime::detail

// A block-wide reduction: combines one value from each lane of a group through shared memory, in a fixed order.
#pragma once

#include "core/lowering/writer.hpp"

namespace orime::detail {

/// Stores reduction results as one array for each of their parts.
struct result_arrays {
    std::vector<int> arrays;

    [[nodiscard]] value_list get(const index_value& index) const;
    void set(const index_value& index, const value_list& values) const;
};

class group_reduction {
public:
    /// The writer's current kernel must be a reduction.
    explicit group_reduction(kernel_writer& writer);

    [[nodiscard]] const value_list& identity() const { return identity_; }
    [[nodiscard]] value_list combine(value_list a, const value_list& b) const;

    /// Returns the bit-reversed index. With leaves stored there, the reduction over lanes combines neighbouring leaves
    /// first, as the fixed order requires.
    static index_value place_of_leaf(const index_value& leaf);
    /// Takes the result of up to 256 leaves through the tree's upper levels, where its partner is always the identity.
    [[nodiscard]] value_list pad(value_list result) const;

    /// All 256 positions must be set before a join.
    void set(const index_value& place, const value_list& value) const { shared_.set(place, value); }

    template <std::invocable<value_list> Use>
    void join_in_first_lane(const Use& use) const {
        join_first_round();
        when(lane_ == 0, [&] { use(halve(tree::lanes, 1)); });
    }
    [[nodiscard]] value_list join_in_every_lane() const;

private:
    void join_first_round() const;
    [[nodiscard]] bool has_long_combine() const;
    [[nodiscard]] value_list halve(const index_value& first, int spacing, int offset = 0, int stride = 1) const;
    [[nodiscard]] value_list halve_in_place(const index_value& first, int spacing) const;

    const traced_kernel& kernel_;
    index_value lane_;
    value_list identity_;
    result_arrays shared_;
};

} // namespace orime::detail

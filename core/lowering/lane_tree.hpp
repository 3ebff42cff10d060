// The part of a reduction's tree that joins one value from each lane of a group, through shared memory.
#pragma once

#include "core/lowering/writer.hpp"

namespace orime::detail {

/// One array for each part of a result.
struct result_arrays {
    std::vector<int> arrays;

    [[nodiscard]] value_list get(const index_value& index) const;
    void set(const index_value& index, const value_list& values) const;
};

class lane_tree {
public:
    /// For the writer's current kernel, which is a reduction.
    explicit lane_tree(kernel_writer& writer);

    [[nodiscard]] const value_list& identity() const { return identity_; }
    [[nodiscard]] value_list combine(value_list a, const value_list& b) const;

    /// With leaves in these places, joining the lanes joins neighbouring leaves first. It is its own inverse.
    static index_value place_of_leaf(const index_value& leaf);
    /// Takes the join of up to 256 leaves through the levels above, which meet only padding.
    [[nodiscard]] value_list pad(value_list result) const;

    /// Each of the 256 places must be set before a join.
    void set(const index_value& place, const value_list& value) const { shared_.set(place, value); }

    template <std::invocable<value_list> Use>
    void join_in_first_lane(const Use& use) const {
        join_first_round();
        when(lane_ == 0, [&] { use(halve(tree::lanes, 1)); });
    }
    [[nodiscard]] value_list join_in_every_lane() const;

private:
    void join_first_round() const;
    [[nodiscard]] bool is_long() const;
    [[nodiscard]] value_list halve(const index_value& first, int spacing, int offset = 0, int stride = 1) const;
    [[nodiscard]] value_list halve_in_place(const index_value& first, int spacing) const;

    const traced_kernel& kernel_;
    index_value lane_;
    value_list identity_;
    result_arrays shared_;
};

} // namespace orime::detail

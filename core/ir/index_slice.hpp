// A program slice: the statements of a kernel that compute array indices from the loop's indices and its number
// arguments. The host can run the slice for any iteration without the arrays' data.
#pragma once

#include "core/ir/function.hpp"

#include <optional>
#include <span>

namespace orime::detail::ir {

/// One iteration of a loop, and one lane of its gang.
struct iteration {
    std::array<std::int64_t, 4> indices = {};
    std::array<std::int64_t, 3> lane = {}; ///< Dimension 0 is the fastest.
    bool at_last_trip = false; ///< Takes each sequential loop in the kernel at its last trip, not its first.
};

/// A load, a store or an atomic on an array argument.
struct array_access {
    opcode op;
    std::size_t parameter;
    std::vector<value_id> indices;
    std::optional<std::size_t> field; ///< It is empty if the field is chosen at run time.
    /// True if every lane of every iteration makes the access, at indices that are linear in the loop's and the lane's.
    bool is_regular;
};

struct reached_element {
    const array_access* access;
    std::optional<std::array<std::int64_t, max_array_rank>> index; ///< It is empty if it depends on array data.
    bool is_certain;                                               ///< The access happens whatever the arrays hold.
};

/// An index lies between `least` and `most`, plus the loop's index in `dimension` if there is one.
struct index_bounds {
    std::optional<int> dimension;
    std::int64_t least;
    std::int64_t most;
};

class index_slice {
public:
    index_slice() = default;
    /// The parameters from 1 to `rank` are the loop's indices.
    index_slice(const function& body, int rank);

    [[nodiscard]] const std::vector<array_access>& accesses() const { return accesses_; }
    /// The number parameters that the slice reads, besides the loop's indices.
    [[nodiscard]] const std::vector<std::size_t>& numbers() const { return numbers_; }

    /// Returns the accesses that this iteration makes or may make. `values` holds the bits of each of numbers().
    [[nodiscard]] std::vector<reached_element> run(const iteration& where, std::span<const std::uint64_t> values) const;
    /// Returns what holds in every iteration for each index of each access, where that can be shown.
    [[nodiscard]] std::vector<std::vector<std::optional<index_bounds>>>
    bounds(std::span<const std::uint64_t> values) const;

private:
    struct instruction {
        statement source;         ///< Its operands index instructions_, or are no_value if they depend on array data.
        std::size_t end = 0;      ///< The position after the body that it opens.
        number_type operand_type; ///< The type in which it computes, which for a comparison is not that of the result.
    };

    int rank_ = 0;
    std::vector<instruction> instructions_;
    std::vector<array_access> accesses_;
    std::vector<std::size_t> numbers_;
};

} // namespace orime::detail::ir

// The statements of a kernel that compute its indices from the loop's own and from the numbers that it is given.
// The host can run them for any iteration, without the data.
#pragma once

#include "core/ir/function.hpp"

#include <optional>
#include <span>

namespace orime::detail::ir {

/// One iteration of a loop, and one lane of its gang.
struct iteration {
    std::array<std::int64_t, 4> indices = {};
    std::array<std::int64_t, 3> lane = {}; ///< Counted from the fastest dimension.
    bool at_last_pass = false;             ///< Of each sequential loop in the kernel. Otherwise it is at the first.
};

/// A load, a store or an atomic on an argument.
struct array_access {
    opcode op;
    std::size_t parameter;
    std::vector<value_id> indices;
    std::optional<std::size_t> field; ///< None if a kernel value chooses it.
    /// Every lane of every iteration makes it, and its indices are linear in those of the loop and the lane.
    bool is_regular;
};

struct reached_element {
    const array_access* access;
    std::optional<std::array<std::int64_t, max_array_rank>> index; ///< None if it depends on data.
    bool is_certain;                                               ///< No data decides whether the access is made.
};

class index_slice {
public:
    index_slice() = default;
    /// The parameters from 1 to `rank` are the loop's indices.
    index_slice(const function& body, int rank);

    [[nodiscard]] const std::vector<array_access>& accesses() const { return accesses_; }
    /// The parameters whose values it needs, besides the indices.
    [[nodiscard]] const std::vector<std::size_t>& numbers() const { return numbers_; }

    /// The accesses that this iteration makes or may make. `values` has the bits of each of numbers().
    [[nodiscard]] std::vector<reached_element> run(const iteration& where, std::span<const std::uint64_t> values) const;

private:
    struct instruction {
        statement source;         ///< Its operands are instructions, or no_value if they depend on data.
        std::size_t end = 0;      ///< Of the body that it opens.
        number_type operand_type; ///< Of a comparison.
    };

    int rank_ = 0;
    std::vector<instruction> instructions_;
    std::vector<array_access> accesses_;
    std::vector<std::size_t> numbers_;
};

} // namespace orime::detail::ir

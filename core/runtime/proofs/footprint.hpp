// Which elements the iterations of one launch reach, as far as that follows from its extents and numbers.
#pragma once

#include "core/runtime/operands.hpp"

namespace orime::detail {

/// The step has been traced, has at least one iteration, and has no scalar as its extent.
class footprint {
public:
    /// The loop's dimensions come first, and then those of a gang's lanes, from the fastest.
    static constexpr std::size_t dimensions = max_loop_rank + 3;
    /// An iteration and a lane, each counted from 0.
    using point = std::array<std::int64_t, dimensions>;

    explicit footprint(const step& work);

    [[nodiscard]] const step& work() const { return work_; }
    [[nodiscard]] const point& counts() const { return counts_; }
    /// The first and the last point in every dimension, in all combinations.
    [[nodiscard]] std::vector<point> corners() const;
    [[nodiscard]] point centre() const;

    [[nodiscard]] std::vector<ir::reached_element> at(const point& where, bool at_last_pass = false) const;
    [[nodiscard]] std::array<std::int64_t, max_loop_rank> indices_at(const point& where) const;
    [[nodiscard]] std::size_t operand_of(const ir::array_access& access) const;
    /// The array that an access reaches, with a row of numbers counted in elements.
    [[nodiscard]] std::span<const std::int64_t> extents_of(const ir::array_access& access) const;
    /// The element's place in the declared order. None if it is unknown or outside the array.
    [[nodiscard]] std::optional<std::int64_t> position_of(const ir::reached_element& found) const;

    /// Such as "iteration (2, 7)" and "element 3 of array 1", for messages.
    [[nodiscard]] std::string describe(const point& where) const;
    [[nodiscard]] std::string describe(const ir::reached_element& found) const;

private:
    const step& work_;
    point counts_;
    std::vector<std::uint64_t> numbers_;
    std::vector<std::int64_t> operand_bits_;
};

/// "reads", "writes" or "updates".
const char* verb_of(const ir::array_access& access);

/// The declared size of the elements of operand k.
std::int64_t element_bytes(const step& work, std::size_t k);

} // namespace orime::detail

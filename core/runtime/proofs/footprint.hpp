// Works out which elements the iterations of one launch access, as far as that follows from its extents and numbers.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// The loop must have at least one iteration, and its extent must not be a scalar.
class footprint {
public:
    /// The loop's dimensions come first, and then those of a gang's lanes, from the fastest.
    static constexpr std::size_t dimensions = max_loop_rank + 3;
    /// A point names an iteration and a lane, each counted from 0.
    using point = std::array<std::int64_t, dimensions>;

    explicit footprint(const resolved_loop& work);

    [[nodiscard]] const resolved_loop& work() const { return work_; }
    [[nodiscard]] const point& counts() const { return counts_; }
    /// Returns every combination of the first and the last position in each dimension.
    [[nodiscard]] std::vector<point> corners() const;
    [[nodiscard]] point centre() const;

    [[nodiscard]] std::vector<ir::reached_element> at(const point& where, bool at_last_trip = false) const;
    [[nodiscard]] auto bounds() const { return work_.kernel->indices().bounds(numbers_); }
    [[nodiscard]] std::array<std::int64_t, max_loop_rank> indices_at(const point& where) const;
    [[nodiscard]] std::size_t operand_of(const ir::array_access& access) const;
    /// Returns the extents, in elements, of the array that an access uses.
    [[nodiscard]] std::span<const std::int64_t> extents_of(const ir::array_access& access) const;
    /// Returns the element's position in the declared order, or nothing if it is unknown or out of bounds.
    [[nodiscard]] std::optional<std::int64_t> position_of(const ir::reached_element& found) const;

    /// These two return text such as "iteration (2, 7)" and "element 3 of array 1".
    [[nodiscard]] std::string describe(const point& where) const;
    [[nodiscard]] std::string describe(const ir::reached_element& found) const;

private:
    const resolved_loop& work_;
    point counts_;
    std::vector<std::uint64_t> numbers_;
    std::vector<std::int64_t> operand_bits_;
};

/// Returns "reads", "writes" or "updates".
const char* verb_of(const ir::array_access& access);

/// Returns the declared size of the elements of operand k.
std::int64_t element_bytes(const resolved_loop& work, std::size_t k);

} // namespace orime::detail

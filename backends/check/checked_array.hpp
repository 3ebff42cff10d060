// Wraps one of a kernel's arrays, and checks every access to it.
#pragma once

#include "backends/check/actors.hpp"
#include "backends/check/checked_launch.hpp"

namespace orime::detail::check {

/// A cell names one field of an element. An array of numbers has one field.
struct cell {
    element_index index = {};
    std::size_t field = 0;
};

/// Holds the access histories of a range of memory. Arrays that overlap share one shadow.
class shadow {
public:
    /// Every access is a multiple of `granule` bytes from `first`.
    shadow(const std::byte* first, std::size_t bytes, std::size_t granule);

    [[nodiscard]] std::span<history> of(const std::byte* place, std::size_t bytes) const {
        return {histories_.get() + (static_cast<std::size_t>(place - first_) >> shift_), bytes >> shift_};
    }

private:
    const std::byte* first_;
    int shift_;
    std::unique_ptr<history, decltype(&std::free)> histories_;
};

class checked_array {
public:
    /// Wraps operand k of the launch.
    checked_array(const checked_launch& work, std::size_t k, const actors& clock);
    /// Makes an internal array, which messages call number `ordinal` of its kind.
    checked_array(const ir::parameter& own, int ordinal, std::int64_t lanes, const actors& clock);

    /// Returns all the memory that the kernel could access.
    [[nodiscard]] std::span<std::byte> memory() const { return memory_; }
    [[nodiscard]] bool is_written() const { return is_written_; }
    [[nodiscard]] std::size_t smallest_field() const;
    void share(std::shared_ptr<shadow> histories) { shadow_ = std::move(histories); }

    // These accesses throw a fault if a check fails.
    std::uint64_t load(const cell& place);
    void store(const cell& place, std::uint64_t bits);
    /// Checks an atomic access, and returns its address.
    std::byte* update(const cell& place) { return reach(place, access_kind::update); }
    /// Throws a fault unless the record's fixed array that starts at `place` has an item k.
    void require_item(const cell& place, std::int64_t k) const;

    /// Throws check_error if the array, which the native form has just written, is not as the traced form left it.
    void require_same(std::span<const std::byte> traced) const;

private:
    [[nodiscard]] const field_type& type_of(const cell& place) const { return shape_.element->fields[place.field]; }
    [[nodiscard]] std::byte* address_of(const cell& place) const;
    [[nodiscard]] std::string describe(const cell& place) const;
    [[nodiscard]] std::string describe_access(const cell& place, access_kind kind) const;
    std::byte* reach(const cell& place, access_kind kind);
    void audit(const cell& place, access_kind kind);

    const actors* clock_;
    const checked_launch* work_ = nullptr; ///< It is null for an internal array.
    std::size_t operand_ = 0;              ///< For an internal array, it is the ordinal.
    parameter_kind kind_ = parameter_kind::array;
    std::string variable_; ///< An ordinary kernel has given this name to the internal array.
    bool is_written_ = false;
    structure shape_;        ///< The kernel sees this shape.
    structure whole_;        ///< The layout covers this shape.
    std::int64_t first_ = 0; ///< The kernel's part starts at this index of dimension 0.
    arrangement layout_;
    std::vector<std::byte> own_memory_;
    std::span<std::byte> memory_;
    std::shared_ptr<shadow> shadow_; ///< It is null if nothing can race on the array.
    region_audit* audit_ = nullptr;
    std::size_t region_offset_ = 0;
};

/// Gives a shadow to each set of overlapping arguments of which any is written.
void watch_for_races(std::vector<checked_array*> arguments);

/// Throws the error for a kernel whose two forms disagree about `what`.
[[noreturn]] void report_difference(const checked_launch& work, std::string_view what, number_type type,
                                    std::uint64_t native, std::uint64_t traced);

} // namespace orime::detail::check

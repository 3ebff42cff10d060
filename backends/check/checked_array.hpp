// One of a kernel's arrays, with a test on every access.
#pragma once

#include "backends/check/actors.hpp"
#include "core/runtime/checked_launch.hpp"

namespace orime::detail::check {

/// A field of an element. An array of numbers has one field.
struct cell {
    element_index index = {};
    std::size_t field = 0;
};

/// The histories of a range of memory. Arrays that overlap share one.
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
    /// Operand k of the launch.
    checked_array(const checked_launch& work, std::size_t k, const actors& clock);
    /// The kernel's own. Of its kind, it is the `ordinal`-th.
    checked_array(const ir::parameter& own, int ordinal, std::int64_t lanes, const actors& clock);

    /// All that the kernel could reach.
    [[nodiscard]] std::span<std::byte> memory() const { return memory_; }
    [[nodiscard]] bool is_written() const { return is_written_; }
    [[nodiscard]] std::size_t smallest_field() const;
    void share(std::shared_ptr<shadow> histories) { shadow_ = std::move(histories); }

    // These throw a fault.
    std::uint64_t load(const cell& place);
    void store(const cell& place, std::uint64_t bits);
    /// Gives the address, for an atomic.
    std::byte* update(const cell& place) { return reach(place, access_kind::update); }
    /// A record's fixed array that starts at `place` must have an item k.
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
    const checked_launch* work_ = nullptr; ///< Null for the kernel's own.
    std::size_t operand_ = 0;              ///< Or the ordinal.
    parameter_kind kind_ = parameter_kind::array;
    bool is_written_ = false;
    structure shape_;        ///< As the kernel sees it.
    structure whole_;        ///< As the layout does,
    std::int64_t first_ = 0; ///< in which the kernel's part starts here along dimension 0.
    arrangement layout_;
    std::vector<std::byte> own_memory_;
    std::span<std::byte> memory_;
    std::shared_ptr<shadow> shadow_; ///< Null if nothing can race on it.
    region_audit* audit_ = nullptr;
    std::size_t region_offset_ = 0;
};

/// Gives a shadow to each set of overlapping arguments of which any is written.
void watch_for_races(std::vector<checked_array*> arguments);

/// For a kernel whose two forms disagree about `what`.
[[noreturn]] void report_difference(const checked_launch& work, std::string_view what, number_type type,
                                    std::uint64_t native, std::uint64_t traced);

} // namespace orime::detail::check

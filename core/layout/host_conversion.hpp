// Copies fields between two layouts in the host's memory.
#pragma once

#include "core/layout/geometry.hpp"

#include <orime/detail/step.hpp>

#include <optional>

namespace orime::detail {

/// One side of a conversion: an array or a section of it, starting at position `first` in the declared order.
struct placed_elements {
    structure shape;
    arrangement layout;
    slot data;
    std::int64_t first = 0;
    std::optional<box> section = {};

    [[nodiscard]] box bounds() const { return section.value_or(box{{}, shape.extents}); }
};

struct conversion {
    placed_elements source;
    placed_elements target;
    std::int64_t count;
    std::vector<std::size_t> fields;
};

/// Converts elements [begin, end) of the job, so that threads can share it.
void convert_on_host(const conversion& job, std::int64_t begin, std::int64_t end) noexcept;

} // namespace orime::detail

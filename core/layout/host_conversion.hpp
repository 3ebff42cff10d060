// Copies fields between two layouts in the host's memory.
#pragma once

#include "core/layout/geometry.hpp"

#include <orime/detail/loop_request.hpp>

#include <optional>

namespace orime::detail {

/// One side of a conversion: an array or a section of it, starting at position `first` in the declared order.
struct array_slice {
    structure shape;
    arrangement layout;
    kernel_arg data;
    std::int64_t first = 0;
    std::optional<box> section = {};

    [[nodiscard]] box bounds() const { return section.value_or(box{{}, shape.extents}); }
};

struct conversion {
    array_slice source;
    array_slice target;
    std::int64_t count;
    std::vector<std::size_t> fields;
};

/// Converts elements [begin, end) of the job, so that threads can share it.
void convert_on_host(const conversion& job, std::int64_t begin, std::int64_t end) noexcept;

} // namespace orime::detail

// Takes numbers out of a run of bytes that is held as other numbers, as a union or a memcpy asks.
#pragma once

#include "lifter/emit/writer.hpp"

#include <span>

namespace orime::lifter {

struct piece {
    std::int64_t offset;
    std::int64_t bytes;
    value_id value;
};

/// Returns the bytes from `offset` on as a number of this type. A byte that no piece holds is zero.
value_id extract(writer& out, std::span<const piece> pieces, std::int64_t offset, std::int64_t bytes, number_type type);

} // namespace orime::lifter

// Refuses arrays that are too long for an algorithm's 32-bit positions.
#pragma once

#include <orime/error.hpp>

#include <fmt/format.h>

#include <cstdint>

namespace orime::detail {

inline void require_fewer_than_two_to_the(int bits, const char* algorithm, const char* what, std::int64_t count) {
    if (count >> bits != 0)
        throw input_error(
            fmt::format("orime::{}: there are {} {}, and the limit is 2^{} - 1", algorithm, count, what, bits));
}

} // namespace orime::detail

// Arrays that are read side by side. A core prefetches only so far along each stream, so it takes several streams to
// reach the speed of memory.
#pragma once

#include <cstdint>

namespace orime::detail {

/// The distance between planes of this length in one array. They are aligned, and begin in different sets of a cache.
constexpr std::int64_t plane_stride(std::int64_t length) {
    constexpr std::int64_t alignment = 32;
    return ((length + alignment - 1) / alignment | 1) * alignment;
}

} // namespace orime::detail

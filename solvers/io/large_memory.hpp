// Fresh memory costs a page fault for each 4 KB, which takes longer than filling it. These ways are faster.
#pragma once

#include <orime/csr.hpp>

#include <cstddef>
#include <vector>

namespace orime::detail {

/// A hint for memory that has not been touched yet.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Has the system supply the pages now, on several threads.
void populate(void* start, std::size_t bytes);

/// An empty vector that can grow to `count` without a page fault.
template <class T>
[[nodiscard]] std::vector<T> with_room_for(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    populate(items.data(), count * sizeof(T));
    return items;
}

template <class T>
[[nodiscard]] std::vector<T> zeros(std::size_t count) {
    std::vector<T> items = with_room_for<T>(count);
    items.resize(count);
    return items;
}

/// Sets the matrix's columns and values to this many zeros.
void allocate_nonzeros(csr_matrix& matrix, std::size_t count);

} // namespace orime::detail

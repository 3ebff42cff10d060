// Large std::vectors on huge pages. A page fault for each 4 KB would take longer than filling them.
#pragma once

#include "core/support/host_memory.hpp"
#include "core/support/thread_pool.hpp"

#include <orime/csr.hpp>

#include <cstddef>
#include <vector>

namespace orime::detail {

/// An empty vector that can grow to `count` without a page fault.
template <class T>
[[nodiscard]] std::vector<T> reserve_prefaulted(std::size_t count) {
    std::vector<T> items;
    items.reserve(count);
    prefault(items.data(), count * sizeof(T));
    return items;
}

template <class T>
[[nodiscard]] std::vector<T> zeros(std::size_t count) {
    std::vector<T> items = reserve_prefaulted<T>(count);
    items.resize(count);
    return items;
}

/// Sets the matrix's columns and values to this many zeros.
inline void allocate_nonzeros(csr_matrix& matrix, std::size_t count) {
    matrix.column = reserve_prefaulted<std::int32_t>(count);
    matrix.value = reserve_prefaulted<double>(count);
    run_tasks(2, threads_for(count), [&](std::size_t task, std::size_t) {
        if (task == 0)
            matrix.value.resize(count);
        else
            matrix.column.resize(count);
    });
}

} // namespace orime::detail

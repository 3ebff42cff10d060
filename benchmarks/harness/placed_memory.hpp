// Memory for the OpenMP peers that is as good as an Orime array's: on huge pages, and first touched in parallel.
#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace harness {

template <class T>
std::shared_ptr<T> placed(const std::vector<T>& values) {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::size_t bytes = (values.size() * sizeof(T) / huge_page + 1) * huge_page;
    T* const memory = static_cast<T*>(std::aligned_alloc(huge_page, bytes));
    if (memory == nullptr) throw std::bad_alloc();
    madvise(memory, bytes, MADV_HUGEPAGE);
#pragma omp parallel for
    for (std::size_t k = 0; k < values.size(); ++k) memory[k] = values[k];
    return {memory, std::free};
}

} // namespace harness

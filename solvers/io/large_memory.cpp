#include "solvers/io/large_memory.hpp"

#include "solvers/io/tasks.hpp"

#include <sys/mman.h>

#include <memory>
#include <span>

namespace orime::detail {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::span<char> whole_huge_pages(void* start, std::size_t bytes) {
    if (std::align(huge_page, huge_page, start, bytes) == nullptr) return {};
    return {static_cast<char*>(start), bytes - bytes % huge_page};
}

} // namespace

void prefer_huge_pages(void* start, std::size_t bytes) {
    const std::span<char> pages = whole_huge_pages(start, bytes);
    if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void populate(void* start, std::size_t bytes) {
    constexpr std::size_t small_page = 4096;
    prefer_huge_pages(start, bytes);
    const std::span<char> pages = whole_huge_pages(start, bytes);
    run_tasks(pages.size() / huge_page, threads_for(bytes / sizeof(double)), [&](std::size_t page, std::size_t) {
        volatile char* const first = &pages[page * huge_page];
        for (std::size_t offset = 0; offset < huge_page; offset += small_page) first[offset] = 0;
    });
}

void allocate_nonzeros(csr_matrix& matrix, std::size_t count) {
    matrix.column = with_room_for<std::int32_t>(count);
    matrix.value = with_room_for<double>(count);
    run_tasks(2, threads_for(count), [&](std::size_t task, std::size_t) {
        if (task == 0)
            matrix.value.resize(count);
        else
            matrix.column.resize(count);
    });
}

} // namespace orime::detail

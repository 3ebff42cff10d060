#include "core/support/host_memory.hpp"

#include "core/support/out_of_memory.hpp"
#include "core/support/thread_pool.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

namespace orime::detail {

namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20;

std::span<char> whole_huge_pages(void* start, std::size_t bytes) {
    if (std::align(huge_page, huge_page, start, bytes) == nullptr) return {};
    return {static_cast<char*>(start), bytes - bytes % huge_page};
}

host_block allocate_aligned(std::size_t bytes, std::size_t alignment, std::size_t lead) {
    const std::size_t rounded = (lead + bytes + alignment - 1) / alignment * alignment;
    void* start = std::aligned_alloc(alignment, rounded);
    if (start == nullptr) throw out_of_memory(fmt::format("the host is out of memory: {} bytes were asked for", bytes));
    if (alignment == huge_page) prefer_huge_pages(start, rounded);
    void* block = static_cast<std::byte*>(start) + lead;
    static_cast<void**>(block)[-1] = start;
    return host_block(block);
}

} // namespace

host_block allocate_host(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    if (bytes < 2 * huge_page) return allocate_aligned(bytes, cache_line, cache_line);
    // Large blocks start at different offsets, or a loop over many would find them all in one set of a cache.
    static constinit std::atomic<std::size_t> large_blocks = 0;
    return allocate_aligned(bytes, huge_page, cache_line + large_blocks++ % 32 * 69 * cache_line);
}

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

host_block allocate_pages(std::size_t bytes) { return allocate_aligned(bytes, page_bytes(), page_bytes()); }

void prefer_huge_pages(void* start, std::size_t bytes) {
    const std::span<char> pages = whole_huge_pages(start, bytes);
    if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_HUGEPAGE);
}

void discard_pages(void* start, std::size_t bytes) {
    const std::span<char> pages = whole_huge_pages(start, bytes);
    if (!pages.empty()) madvise(pages.data(), pages.size(), MADV_DONTNEED);
}

void prefault(void* start, std::size_t bytes) {
    constexpr std::size_t small_page = 4096;
    prefer_huge_pages(start, bytes);
    const std::span<char> pages = whole_huge_pages(start, bytes);
    run_tasks(pages.size() / huge_page, threads_for(bytes / sizeof(double)), [&](std::size_t page, std::size_t) {
        volatile char* const first = &pages[page * huge_page];
        for (std::size_t offset = 0; offset < huge_page; offset += small_page) first[offset] = 0;
    });
}

peek_result peek(const void* source, std::span<std::byte> target) {
    const iovec to{target.data(), target.size()};
    const iovec from{const_cast<void*>(source), target.size()};
    const long copied = syscall(SYS_process_vm_readv, getpid(), &to, 1UL, &from, 1UL, 0UL);
    if (copied == std::ssize(target)) return peek_result::copied;
    return copied >= 0 || errno == EFAULT ? peek_result::unmapped : peek_result::not_allowed;
}

} // namespace orime::detail

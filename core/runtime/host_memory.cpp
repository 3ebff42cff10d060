#include "core/runtime/host_memory.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
#include <sys/mman.h>

#include <atomic>

namespace orime::detail {

host_block allocate_host(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
    // Large blocks start at different offsets, or a loop over many would find them all in one set of a cache.
    static constinit std::atomic<std::size_t> large_blocks = 0;
    const std::size_t lead = cache_line + (alignment == huge_page ? large_blocks++ % 32 * 69 * cache_line : 0);
    const std::size_t rounded = (lead + bytes + alignment - 1) / alignment * alignment;
    void* start = std::aligned_alloc(alignment, rounded);
    if (start == nullptr) throw device_error(fmt::format("the host is out of memory: {} bytes were asked for", bytes));
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) madvise(start, rounded, MADV_HUGEPAGE);
#endif
    void* block = static_cast<std::byte*>(start) + lead;
    static_cast<void**>(block)[-1] = start;
    return host_block(block);
}

} // namespace orime::detail

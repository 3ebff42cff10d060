#include "core/runtime/host_memory.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
#include <sys/mman.h>

namespace orime::detail {

host_block allocate_host(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    const std::size_t alignment = bytes >= 2 * huge_page ? huge_page : cache_line;
    const std::size_t rounded = (bytes + alignment - 1) / alignment * alignment;
    host_block block(std::aligned_alloc(alignment, rounded));
    if (!block) throw device_error(fmt::format("the host is out of memory: {} bytes were asked for", bytes));
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) madvise(block.get(), rounded, MADV_HUGEPAGE);
#endif
    return block;
}

} // namespace orime::detail

// Aligned memory on the host, on huge pages where it is large.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>

namespace orime::detail {

/// The word before a block says where its allocation starts.
struct free_memory {
    void operator()(void* memory) const noexcept { std::free(static_cast<void**>(memory)[-1]); }
};
using host_block = std::unique_ptr<void, free_memory>;

/// Untouched, so that each page lands near the thread that first writes it. Throws device_error.
host_block allocate_host(std::size_t bytes);

std::size_t page_bytes();
inline std::size_t in_whole_pages(std::size_t bytes) {
    return (bytes + page_bytes() - 1) / page_bytes() * page_bytes();
}
/// As allocate_host, but no other data shares its pages, so that a page_guard can watch all of it.
host_block allocate_pages(std::size_t bytes);

/// Advises the system to use huge pages for memory from another allocator, which has not been touched yet.
void prefer_huge_pages(void* start, std::size_t bytes);
/// The same, and then takes the page faults now, on several threads. It overwrites the memory.
void prefault(void* start, std::size_t bytes);
/// Gives the whole huge pages among these bytes back to the system. Their contents are lost.
void discard_pages(void* start, std::size_t bytes);

enum class peek_result { copied, unmapped, not_allowed };

/// Copies memory that may have been freed, through the system, which reports what would otherwise be a fault.
peek_result peek(const void* source, std::span<std::byte> target);

} // namespace orime::detail

// Aligned memory on the host, on huge pages where it is large.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

namespace orime::detail {

/// The word before a block says where its allocation starts.
struct free_memory {
    void operator()(void* memory) const noexcept { std::free(static_cast<void**>(memory)[-1]); }
};
using host_block = std::unique_ptr<void, free_memory>;

/// Untouched, so that each page lands near the thread that first writes it. Throws device_error.
host_block allocate_host(std::size_t bytes);

} // namespace orime::detail

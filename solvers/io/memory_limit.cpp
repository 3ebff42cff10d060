// Asks Linux for its limits on memory. It overcommits, so a successful allocation proves nothing.
#include "solvers/io/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace orime::detail {

std::uint64_t memory_limit_bytes(int processes) {
    auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    if (std::uint64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container)
        least = std::min(least, container);
    least /= static_cast<std::uint64_t>(processes);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
    return least;
}

} // namespace orime::detail

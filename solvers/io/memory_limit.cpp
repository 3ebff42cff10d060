// Asks Linux for its limits on memory. It overcommits, so a successful allocation proves nothing.
#include "solvers/io/memory_limit.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace orime::detail {

std::uint64_t cgroup_memory_limit(const std::filesystem::path& root) {
    std::uint64_t least = UINT64_MAX;
    std::ifstream memberships(root / "proc/self/cgroup");
    // A line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers.
    for (std::string number, controllers, own; std::getline(memberships, number, ':') &&
                                               std::getline(memberships, controllers, ':') &&
                                               std::getline(memberships, own);) {
        if (!controllers.empty() && controllers != "memory") continue;
        const char* file = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
        // Slurm limits the job, and the process is in a group several levels below that.
        for (auto group = std::filesystem::path(own).relative_path();; group = group.parent_path()) {
            if (std::uint64_t limit = 0; std::ifstream(root / "sys/fs/cgroup" / controllers / group / file) >> limit)
                least = std::min(least, limit);
            if (group.empty()) break;
        }
    }
    return least;
}

std::uint64_t memory_limit_bytes(int processes) {
    auto least = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    least = std::min(least, cgroup_memory_limit("/")) / static_cast<std::uint64_t>(processes);
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
        if (rlimit limit{}; getrlimit(resource, &limit) == 0) least = std::min<std::uint64_t>(least, limit.rlim_cur);
    return least;
}

} // namespace orime::detail

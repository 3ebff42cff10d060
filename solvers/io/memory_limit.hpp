// How much memory the process could fill, so that a hopeless input is refused instead of killed half way.
#pragma once

#include <cstdint>
#include <filesystem>

namespace orime::detail {

/// The least limit of the process's control groups and their ancestors, as the file system under `root` shows them.
[[nodiscard]] std::uint64_t cgroup_memory_limit(const std::filesystem::path& root);

/// The least of the machine's memory, a container's or a job's limit, and the process's own limits. The first two are
/// shared among `processes`.
[[nodiscard]] std::uint64_t memory_limit_bytes(int processes = 1);

} // namespace orime::detail

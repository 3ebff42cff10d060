// A job's limit on memory is found in its control groups.
#include "solvers/io/memory_limit.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <string>

namespace {

std::uint64_t limit_among(const std::map<std::string, std::string>& files) {
    const auto root = std::filesystem::temp_directory_path() / ("orime_cgroups_" + std::to_string(getpid()));
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text;
    }
    const std::uint64_t limit = orime::detail::cgroup_memory_limit(root);
    std::filesystem::remove_all(root);
    return limit;
}

} // namespace

TEST_CASE("the limit on memory is the least of a control group and its ancestors" * doctest::test_suite("files")) {
    CHECK(limit_among({{"proc/self/cgroup", "0::/slurm/job_7/step_0/task_0\n"},
                       {"sys/fs/cgroup/slurm/job_7/memory.max", "4096\n"},
                       {"sys/fs/cgroup/slurm/job_7/step_0/memory.max", "8192\n"},
                       {"sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max\n"},
                       {"sys/fs/cgroup/slurm/job_8/memory.max", "1\n"}}) == 4096);
    CHECK(limit_among({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "512\n"}}) == 512);
    CHECK(limit_among({{"proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/slurm/job_7\n"},
                       {"sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes", "2048\n"}}) == 2048);
    CHECK(limit_among({{"proc/self/cgroup", "0::/user\n"}}) == UINT64_MAX);
}

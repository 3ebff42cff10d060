// Implements the backend for the host's own cores.
#include "backends/openmp/team.hpp"
#include "backends/openmp/timed_sequence.hpp"
#include "backends/openmp/work_sharing.hpp"
#include "core/runtime/cpu/host_backend.hpp"
#include "core/runtime/process/float_mode.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <fstream>

namespace orime::detail::openmp {
namespace {

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name") && line.find(": ") != std::string::npos)
            return line.substr(line.find(": ") + 2);
    return "CPU";
}

class openmp_queue : public host_queue {
public:
    void submit(const launch& next) override {
        const auto& work = std::get<host_launch>(next);
        const int threads = work.is_serial ? 1 : available_threads();
        if (threads == 1) return work.run_whole();
        work_sharing sharing;
        if (sharing.begin(work, threads)) {
            const std::scoped_lock lock(team_);
#pragma omp parallel num_threads(threads)
            {
                const default_float_mode mode;
                sharing.run(omp_get_thread_num(), omp_get_num_threads());
            }
        } else {
            sharing.run(0, 1);
        }
        sharing.end();
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, kernel_arg guard) override {
        const std::int64_t* remaining = guard.buffer == nullptr ? nullptr : address<std::int64_t>(guard);
        return std::make_unique<timed_sequence>(std::move(launches), remaining, team_);
    }

private:
    /// Threads that share a queue take turns, because each would start a team as large as the machine.
    std::mutex team_;
};

class openmp_backend : public host_backend {
public:
    explicit openmp_backend(int threads)
        : host_backend(fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s"), threads) {}

    std::unique_ptr<command_queue> make_queue() override { return std::make_unique<openmp_queue>(); }
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    std::vector<std::unique_ptr<backend>> found;
    found.push_back(std::make_unique<openmp_backend>(available_threads()));
    finish_operations_first_at_fork();
    return found;
}

} // namespace orime::detail::openmp

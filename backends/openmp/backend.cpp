// The host's own cores.
#include "backends/openmp/team.hpp"
#include "backends/openmp/timed_sequence.hpp"
#include "core/runtime/float_mode.hpp"
#include "core/runtime/host_backend.hpp"
#include "core/runtime/lock.hpp"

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

class openmp_backend : public host_backend {
public:
    explicit openmp_backend(int threads)
        : host_backend(fmt::format("{}, {} thread{}", processor_name(), threads, threads == 1 ? "" : "s"), threads) {}

    void submit(const launch& work) override {
        const int threads = work.light ? 1 : available_threads();
        if (threads == 1) return run_share(work, 0, 1);
#pragma omp parallel num_threads(threads)
        {
            const default_float_mode mode;
            run_share(work, omp_get_thread_num(), omp_get_num_threads());
        }
    }

    std::unique_ptr<sequence> prepare(std::vector<launch> launches, slot guard) override {
        const std::int64_t* remaining = guard.buffer == nullptr ? nullptr : address<std::int64_t>(guard);
        return std::make_unique<timed_sequence>(std::move(launches), remaining);
    }
};

} // namespace

std::vector<std::unique_ptr<backend>> discover() {
    std::vector<std::unique_ptr<backend>> found;
    found.push_back(std::make_unique<openmp_backend>(available_threads()));
    lock_first_at_fork();
    return found;
}

} // namespace orime::detail::openmp

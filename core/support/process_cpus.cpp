#include "core/support/process_cpus.hpp"

#include "core/environment.hpp"

#include <algorithm>
#include <array>
#include <thread>
#include <vector>

// These are weak, because the core does not need OpenMP.
extern "C" {
[[gnu::weak]] int omp_get_num_places() noexcept;
[[gnu::weak]] int omp_get_place_num_procs(int place) noexcept;
[[gnu::weak]] void omp_get_place_proc_ids(int place, int* ids) noexcept;
}

namespace orime::detail {
namespace {

cpu_set_t openmp_places() {
    cpu_set_t all{};
    // Asking would start LLVM's runtime, which reports places even if it binds nothing.
    const bool may_bind = std::ranges::any_of(std::array{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY"},
                                              [](const char* name) { return !environment(name).empty(); });
    if (!may_bind || omp_get_num_places == nullptr) return all;
    for (int place = 0; place < omp_get_num_places(); ++place) {
        std::vector<int> cpus(static_cast<std::size_t>(omp_get_place_num_procs(place)));
        omp_get_place_proc_ids(place, cpus.data());
        for (const int cpu : cpus) CPU_SET(static_cast<std::size_t>(cpu), &all);
    }
    return all;
}

} // namespace

cpu_set_t process_cpus() {
    static const cpu_set_t places = openmp_places();
    cpu_set_t all{};
    if (sched_getaffinity(0, sizeof all, &all) == 0) CPU_OR(&all, &all, &places);
    return all;
}

int count_process_cpus() {
    const cpu_set_t all = process_cpus();
    // The set is empty on a machine that has more CPUs than it holds.
    return CPU_COUNT(&all) > 0 ? CPU_COUNT(&all) : static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U));
}

on_all_process_cpus::on_all_process_cpus() {
    const cpu_set_t all = process_cpus();
    is_widened_ = sched_getaffinity(0, sizeof own_, &own_) == 0 && !CPU_EQUAL(&own_, &all) &&
                  sched_setaffinity(0, sizeof all, &all) == 0;
}

on_all_process_cpus::~on_all_process_cpus() {
    if (is_widened_) sched_setaffinity(0, sizeof own_, &own_);
}

} // namespace orime::detail

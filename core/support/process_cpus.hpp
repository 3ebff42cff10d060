// Finds the CPUs that the process may use. Under OMP_PROC_BIND or OMP_PLACES, OpenMP pins the main thread to one core
// before main() starts, and every thread that it creates would inherit that core.
#pragma once

#include <sched.h>

namespace orime::detail {

/// Returns the calling thread's CPUs, together with all of OpenMP's places if it binds threads.
[[nodiscard]] cpu_set_t process_cpus();
[[nodiscard]] int count_process_cpus();

/// While it lives, the calling thread may run on all of those, and so may the threads that it starts.
class on_all_process_cpus {
public:
    on_all_process_cpus();
    ~on_all_process_cpus();
    on_all_process_cpus(const on_all_process_cpus&) = delete;
    on_all_process_cpus& operator=(const on_all_process_cpus&) = delete;

private:
    cpu_set_t own_{};
    bool is_widened_ = false;
};

} // namespace orime::detail

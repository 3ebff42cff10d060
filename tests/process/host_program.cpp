// A program with a life of its own around its loops. Its first argument names the case, and the tests read its output.
#include "core/support/thread_pool.hpp"
#include "late_launch.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <atomic>
#include <cfenv>
#include <csignal>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <optional>
#include <string>

namespace {

using process_test::last_words, process_test::print_new_sum;

std::optional<orime::array<double>> kept;
last_words older_object;
last_words younger_object;

void increment(orime::array<double>& x, const orime::queue* target = nullptr) {
    const auto kernel = [](auto i, auto x) { x[i] += 1.0; };
    if (target == nullptr) return orime::loop(x.size()).with(x).run(kernel);
    orime::loop(x.size()).on(*target).with(x).run(kernel);
}

std::map<std::string, std::uintptr_t> signal_state() {
    std::map<std::string, std::uintptr_t> state;
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, nullptr, &mask);
    for (int number = 1; number < NSIG; ++number) {
        struct sigaction action{};
        if (sigaction(number, nullptr, &action) != 0) continue;
        const std::string name = std::to_string(number);
        state["handler of " + name] = reinterpret_cast<std::uintptr_t>(action.sa_handler);
        state["flags of " + name] = action.sa_flags & (SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER);
        state["mask of " + name] = sigismember(&mask, number) == 1 ? 1 : 0;
    }
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    state["alternate stack"] = reinterpret_cast<std::uintptr_t>(stack.ss_sp);
    state["floating-point traps"] = static_cast<std::uintptr_t>(fegetexcept());
    return state;
}

void print_changed_signals() {
    for (const int number : {SIGUSR1, SIGFPE, SIGINT, SIGSEGV}) std::signal(number, [](int) { std::_Exit(1); });
    std::signal(SIGHUP, SIG_IGN);
    feenableexcept(FE_DIVBYZERO);
    const auto before = signal_state();
    const auto compare = [&](const char* stage) {
        for (const auto& [name, value] : signal_state())
            if (before.at(name) != value) std::printf("%s changed the %s\n", stage, name.c_str());
    };
    (void)orime::devices();
    compare("listing");
    print_new_sum<1>("main");
    compare("a launch");

    // Any thread that does not block it would be handed it, and end the process.
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
    kill(getpid(), SIGTERM);
    if (int number = 0; sigwait(&awaited, &number) == 0) std::puts("awaited");
}

void arrange_launches_at_exit() {
    older_object.say = [] { print_new_sum<4>("older"); };
    younger_object.say = [] { print_new_sum<3>("younger"); };
    std::atexit([] { print_new_sum<2>("atexit"); });
}

void leave_array_on_device() {
    arrange_launches_at_exit();
    std::atexit([] {
        increment(*kept);
        std::printf("kept %g\n", kept->read()[0]);
        increment(*kept); // Nothing waits for this one.
    });
    increment(kept.emplace(100));
}

long resident_mebibytes() {
    long pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

/// Each kind has a process of its own, because it would reuse the memory that another has freed.
void print_growth_without_waits(const std::string& kind) {
    orime::array<double> x(20'000);
    std::vector<double, orime::pinned_allocator<double>> pinned(50'000);
    const orime::queue own;
    const orime::data_region region(own, orime::copyin(pinned));
    const orime::graph step = orime::record([&] { increment(x); });
    const std::map<std::string, std::function<void()>> kinds{{"loops", [&] { increment(x); }},
                                                             {"queue", [&] { increment(x, &own); }},
                                                             {"graph", [&] { step.run(); }},
                                                             {"copies", [&] { orime::update_device(pinned, own); }}};
    const auto repeat = [&](int count) {
        for (int k = 0; k < count; ++k) kinds.at(kind)();
    };
    repeat(3000);
    orime::wait();
    const long before = resident_mebibytes();
    repeat(30'000);
    std::printf("mebibytes %ld\n", resident_mebibytes() - before);
    std::printf("count %.0f\n", x.read()[0]);
}

void print_cpus_of_threads() {
    orime::array<double> x(1);
    increment(x);
    std::atomic<int> started = 0;
    orime::detail::run_tasks(2, 2, [&](std::size_t, std::size_t thread) {
        for (++started; started < 2;) sched_yield();
        cpu_set_t own{};
        sched_getaffinity(0, sizeof own, &own);
        std::printf("%s %d\n", thread == 0 ? "main" : "worker", CPU_COUNT(&own));
    });
    std::printf("threads %zu\n", orime::detail::threads_for(SIZE_MAX));
}

/// Launches beside a file that was compiled with other flags, and again when that file has been unloaded.
void launch_beside(const char* library) {
    void* handle = dlopen(library, RTLD_NOW);
    if (handle == nullptr) throw std::runtime_error(dlerror());
    try {
        print_new_sum<1>("beside");
    } catch (const orime::kernel_error& refusal) {
        std::puts(refusal.what());
    }
    dlclose(handle);
    print_new_sum<1>("alone");
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> cases{{"signals", print_changed_signals},
                                                  {"first-use-at-exit", arrange_launches_at_exit},
                                                  {"cpus", print_cpus_of_threads},
                                                  {"use-before-exit", leave_array_on_device}};
    if (argc == 3 && argv[1] == std::string("beside"))
        launch_beside(argv[2]);
    else if (argc == 3 && argv[1] == std::string("backlog"))
        print_growth_without_waits(argv[2]);
    else
        cases.at(argc == 2 ? argv[1] : "")();
}

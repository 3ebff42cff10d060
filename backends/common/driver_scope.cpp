#include "backends/common/driver_scope.hpp"

#include "core/support/loaded_modules.hpp"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>

#include <mutex>
#include <set>

namespace orime::detail {
namespace {

/// Returns the addresses of the executable and of the libraries that it had before the first driver was loaded.
const std::set<ElfW(Addr)>& program_modules() {
    static const std::set<ElfW(Addr)>* const found = [] {
        auto& modules = *new std::set<ElfW(Addr)>; // It is never destroyed: static destructors may compile kernels.
        for_each_module([&](const loaded_module& each) { modules.insert(each.base); });
        return &modules;
    }();
    return *found;
}

/// Another of the program's threads may have set a handler meanwhile, and that one must stay.
bool is_drivers_handler(const struct sigaction& action) {
    Dl_info symbol;
    void* module = nullptr;
    return dladdr1(reinterpret_cast<void*>(action.sa_handler), &symbol, &module, RTLD_DL_LINKMAP) != 0 &&
           !program_modules().contains(static_cast<const link_map*>(module)->l_addr);
}

/// Returns all signals except those that a thread causes itself, and the one by which a profiler samples it.
sigset_t signals_for_the_program() {
    sigset_t all;
    sigfillset(&all);
    for (const int own : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGABRT, SIGPROF}) sigdelset(&all, own);
    return all;
}

constinit std::mutex scopes_mutex;
constinit int open_scopes = 0;
constinit std::array<struct sigaction, NSIG> program_actions = {};

} // namespace

driver_scope::driver_scope(driver_call kind) {
    program_modules();
    const sigset_t blocked = signals_for_the_program();
    pthread_sigmask(SIG_BLOCK, kind == driver_call::starts ? &blocked : nullptr, &mask_);
    const std::scoped_lock lock(scopes_mutex);
    for (std::size_t number = 1; number < actions_.size(); ++number) {
        struct sigaction now{};
        sigaction(static_cast<int>(number), nullptr, &now);
        // While another thread compiles, the driver may have its own handler in place of the program's.
        const bool is_displaced =
            open_scopes > 0 && (now.sa_handler == program_actions[number].sa_handler || is_drivers_handler(now));
        if (!is_displaced) program_actions[number] = now;
    }
    actions_ = program_actions;
    ++open_scopes;
    sigaltstack(nullptr, &stack_);
    // A compiler's own arithmetic must not spring the program's traps, nor a driver's threads inherit its mode.
    std::fegetenv(&float_environment_);
    std::fesetenv(FE_DFL_ENV);
    if (kind == driver_call::starts) unpinned_.emplace();
}

driver_scope::~driver_scope() {
    std::fesetenv(&float_environment_);
    const std::scoped_lock lock(scopes_mutex);
    --open_scopes;
    for (std::size_t number = 1; number < actions_.size(); ++number) {
        struct sigaction now{};
        sigaction(static_cast<int>(number), nullptr, &now);
        // NVIDIA's compiler puts some handlers back with signal(), which loses their flags.
        const struct sigaction& before = actions_[number];
        if (now.sa_handler == before.sa_handler ? now.sa_flags != before.sa_flags : is_drivers_handler(now))
            sigaction(static_cast<int>(number), &before, nullptr);
    }
    if ((stack_.ss_flags & SS_ONSTACK) == 0) sigaltstack(&stack_, nullptr);
    pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

} // namespace orime::detail

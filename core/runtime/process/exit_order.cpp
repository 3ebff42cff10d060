// The C library has no call that moves an exit handler. So Orime interposes __cxa_atexit, through which static
// destructors and atexit both register, and passes on unchanged every handler that is not a driver's.
#include "core/runtime/process/exit_order.hpp"

#include "core/support/loaded_modules.hpp"

#include <orime/detail/module.hpp>

#include <cxxabi.h>
#include <dlfcn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <utility>

// NOLINTNEXTLINE(readability-identifier-naming): the C library's, to which the C++ library passes its calls.
extern "C" int __cxa_thread_atexit_impl(void (*function)(void*), void* argument, void* library) noexcept;

namespace orime::detail {
namespace {

using exit_function = void (*)(void*);
using exit_registrar = int (*)(exit_function function, void* argument, void* library);

/// Lists executables and shared libraries, the latest first. It only grows, so threads need no lock to read it.
class module_list {
public:
    struct entry {
        void* handle;
        const entry* next = nullptr;
    };

    [[nodiscard]] const entry* first() const { return first_; }

    [[nodiscard]] bool contains(const void* handle) const {
        const entry* known = first_;
        while (known != nullptr && known->handle != handle) known = known->next;
        return known != nullptr;
    }

    /// Returns false if there is no memory.
    bool add(void* handle) noexcept {
        auto* added = new (std::nothrow) entry{handle};
        while (added != nullptr && !first_.compare_exchange_weak(added->next, added)) {
        }
        return added != nullptr;
    }

private:
    std::atomic<const entry*> first_ = nullptr;
};

struct driver_exit_handler {
    exit_function function;
    void* argument;
    bool is_claimed = false; ///< It has been run or postponed.
    driver_exit_handler* next = nullptr;
};

// Handlers are registered before any constructor has run, and after every destructor, so all of this is constinit.
constinit thread_local bool is_in_driver = false;
constinit thread_local bool has_seen_registration = false;
constinit module_list driver_libraries;
constinit module_list users_of_orime;
constinit std::atomic<void (*)() noexcept> finish_work = nullptr;
constinit driver_exit_handler* postponed_handlers = nullptr;
constinit driver_exit_handler** end_of_postponed = &postponed_handlers;
constinit bool drivers_have_exited = false;

exit_registrar next_registrar() {
    static constinit std::atomic<void*> found = nullptr;
    if (found == nullptr) found = dlsym(RTLD_NEXT, "__cxa_atexit");
    if (found == nullptr) found = dlsym(RTLD_DEFAULT, "__cxa_atexit"); // The C library was loaded before this one.
    return reinterpret_cast<exit_registrar>(found.load());
}

/// A driver's library is remembered, because it registers more handlers later, from threads of its own.
bool belongs_to_driver(void* library) {
    if (library == nullptr || library == &this_module || users_of_orime.contains(library)) return false;
    return driver_libraries.contains(library) || (is_in_driver && driver_libraries.add(library));
}

void run_unless_claimed(void* entry) {
    auto& handler = *static_cast<driver_exit_handler*>(entry);
    if (!std::exchange(handler.is_claimed, true)) handler.function(handler.argument);
}

void postpone_unless_claimed(void* entry) {
    auto& handler = *static_cast<driver_exit_handler*>(entry);
    if (drivers_have_exited || std::exchange(handler.is_claimed, true)) return;
    *std::exchange(end_of_postponed, &handler.next) = &handler;
}

int register_exit_handler(exit_function function, void* argument, void* library) {
    const exit_registrar pass_on = next_registrar();
    has_seen_registration = true;
    if (!belongs_to_driver(library)) return pass_on(function, argument, library);
    auto* handler = new (std::nothrow) driver_exit_handler{function, argument};
    if (handler == nullptr) return -1;
    // dlclose calls only the first of these two, which is registered for the library. exit calls the second one first.
    if (pass_on(run_unless_claimed, handler, library) != 0) return -1;
    pass_on(postpone_unless_claimed, handler, &postponed_handlers); // No library has that handle.
    return 0;
}

/// The main thread's thread_local objects are destroyed before any static object, so a driver's are left as they are.
int register_thread_exit_handler(exit_function function, void* argument, void* library) {
    if (belongs_to_driver(library) && syscall(SYS_gettid) == getpid()) return 0;
    return __cxa_thread_atexit_impl(function, argument, library);
}

void finish_drivers_work() {
    if (const auto finish = finish_work.load()) finish();
}

/// dladdr would tell too, but it searches a library's symbols, which takes a second for all of LLVM's handlers.
bool is_loaded(exit_function function) {
    bool found = false;
    for_each_module(
        [&](const loaded_module& each) { found |= each.holds(reinterpret_cast<std::uintptr_t>(function)); });
    return found;
}

// The loader calls this after the exit handlers, and before it finalises the libraries that were loaded later.
[[gnu::destructor(101)]] void run_postponed_handlers() {
    drivers_have_exited = true;
    if (postponed_handlers != nullptr) finish_drivers_work();
    for (const driver_exit_handler* handler = postponed_handlers; handler != nullptr; handler = handler->next)
        if (is_loaded(handler->function)) handler->function(handler->argument);
}

/// Returns whether other libraries reach Orime's __cxa_atexit. They do not if it is in a plug-in or behind a sanitizer.
bool sees_registrations() {
    const auto theirs = reinterpret_cast<exit_registrar>(dlsym(RTLD_DEFAULT, "__cxa_atexit"));
    has_seen_registration = false;
    if (theirs != nullptr) theirs([](void*) {}, nullptr, nullptr);
    return has_seen_registration;
}

/// Runs before the handlers that the drivers have registered so far.
void on_exit_before_drivers() {
    static constinit bool has_run = false;
    finish_drivers_work();
    if (std::exchange(has_run, true) || sees_registrations()) return;
    // The drivers' handlers cannot be postponed, so those of the modules that use Orime are brought forward.
    for (const module_list::entry* user = users_of_orime.first(); user != nullptr; user = user->next)
        abi::__cxa_finalize(user->handle);
    finish_drivers_work();
}

} // namespace

bool note_module(void* handle) noexcept { return users_of_orime.add(handle); }

late_exit_scope::late_exit_scope() noexcept : was_in_driver_(std::exchange(is_in_driver, true)) {}

late_exit_scope::~late_exit_scope() {
    is_in_driver = was_in_driver_;
    std::atexit(on_exit_before_drivers); // Each time, because the driver may just have registered more handlers.
}

void before_drivers_exit(void (*finish)() noexcept) { finish_work = finish; }

} // namespace orime::detail

// These are weak, so that a static C library or a sanitizer can define the same symbols.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::weak, gnu::used, gnu::visibility("default")]] int __cxa_atexit(void (*function)(void*), void* argument,
                                                                      void* library) noexcept {
    return orime::detail::register_exit_handler(function, argument, library);
}

[[gnu::weak, gnu::used, gnu::visibility("default")]] int __cxa_thread_atexit(void (*function)(void*), void* argument,
                                                                             void* library) noexcept {
    return orime::detail::register_thread_exit_handler(function, argument, library);
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

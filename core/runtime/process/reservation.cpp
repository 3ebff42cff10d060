#include "core/runtime/process/reservation.hpp"

#include <pthread.h>

#include <algorithm>
#include <utility>

namespace orime::detail {
namespace {

constinit reservation* newest = nullptr;
constinit thread_local int own_reservations = 0;
constinit int pending_forks = 0;
constinit int generation = 0;

// A child process has only the thread that forked, so fork() waits until no other thread is within an operation.
// Each registration calls these handlers, but only the first call before a fork and the last one after it act.
constinit thread_local int fork_handlers = 0;
constinit thread_local runtime_lock* fork_lock = nullptr;

void before_fork() {
    if (fork_handlers++ > 0) return;
    fork_lock = new runtime_lock;
    ++pending_forks;
    while (own_reservations == 0 && newest != nullptr) wait_for_other_threads();
    --pending_forks;
}

void after_fork() {
    if (--fork_handlers > 0) return;
    wake_waiters();
    delete fork_lock;
}

void after_fork_in_child() {
    if (fork_handlers == 1) {
        reset_lock_in_child();
        pending_forks = 0;
        ++generation;
    }
    after_fork();
}

// The program may use OpenMP itself, and fork, before its first loop.
[[gnu::constructor]] void watch_for_forks() { finish_operations_first_at_fork(); }

} // namespace

void finish_operations_first_at_fork() { pthread_atfork(before_fork, after_fork, after_fork_in_child); }

int fork_generation() { return generation; }

std::vector<reservation::range>& reservation::spare_ranges() {
    static auto& spare = *new std::vector<range>; // It is never destroyed, because static destructors may launch loops.
    return spare;
}

bool reservation::blocks(const reservation& later, bool even_if_shared) const {
    if (thread_ == later.thread_) return false;
    for (const range& own : ranges_) {
        for (const range& other : later.ranges_) {
            if (own.last <= other.first || other.last <= own.first) continue;
            const auto [weaker, stronger] = std::minmax(own.use, other.use);
            if (even_if_shared || !is_running_ || (weaker != data_use::bookkeeping && stronger == data_use::write))
                return true;
        }
    }
    return false;
}

bool reservation::try_to_begin() {
    bool must_wait = pending_forks > 0 && own_reservations == 0;
    for (const reservation* other = newest; other != nullptr; other = other->next_)
        must_wait = must_wait || other->blocks(*this, false);
    if (must_wait) {
        wait_for_other_threads();
        return false;
    }
    next_ = std::exchange(newest, this);
    ++own_reservations;
    return true;
}

reservation::~reservation() {
    reservation** link = &newest;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
    ranges_.clear();
    spare_ranges() = std::move(ranges_);
    --own_reservations;
    wake_waiters();
}

void reservation::begin_running() {
    is_running_ = true;
    wake_waiters();
}

bool reservation::any_exists() { return newest != nullptr; }

bool reservation::is_held_by_other_thread(const void* first, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(first);
    for (const reservation* other = newest; other != nullptr; other = other->next_)
        for (const range& held : other->ranges_)
            if (other->thread_ != std::this_thread::get_id() && held.first < start + bytes && start < held.last)
                return true;
    return false;
}

// The readers are running, so they wait for nobody, and no new one can start on data that is being prepared.
void reservation::wait_for_readers() {
    const auto has_readers = [] {
        for (const reservation* own = newest; own != nullptr; own = own->next_)
            if (own->thread_ == std::this_thread::get_id() && !own->is_running_)
                for (const reservation* other = newest; other != nullptr; other = other->next_)
                    if (other->blocks(*own, true)) return true;
        return false;
    };
    while (has_readers()) wait_for_other_threads();
}

} // namespace orime::detail

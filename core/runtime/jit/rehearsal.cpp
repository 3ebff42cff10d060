#include "core/runtime/jit/rehearsal.hpp"

#include "core/runtime/process/lock.hpp"
#include "core/support/thread_pool.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

constinit thread_local rehearsal* open_rehearsal = nullptr;

} // namespace

rehearsal::rehearsal(device_state& target) : device(target) { open_rehearsal = this; }
rehearsal::~rehearsal() { open_rehearsal = nullptr; }

rehearsal* rehearsal::current() { return open_rehearsal; }

// Keys are ordered by their phase. The later phases take longer to compile, so they start first.
void rehearsal::build_all() const {
    const std::size_t threads = std::min(builds.size(), threads_for(SIZE_MAX));
    run_tasks(builds.size(), threads, [this](std::size_t task, std::size_t /*thread*/) {
        const runtime_lock lock;
        std::next(builds.rbegin(), static_cast<std::ptrdiff_t>(task))->second();
    });
}

} // namespace orime::detail

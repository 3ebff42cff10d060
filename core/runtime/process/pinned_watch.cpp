#include "core/runtime/process/pinned_watch.hpp"

#include "core/runtime/process/page_guard.hpp"

#include <algorithm>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

namespace orime::detail::pinned_watch {
namespace {

struct copy_under_way {
    std::span<std::byte> memory;
    bool allows_reads;
};

struct watch_state {
    std::vector<copy_under_way> copies;
    std::deque<page_guard> guards;
};

constinit watch_state* state = nullptr; ///< It is null while no copy is in flight, which keeps a pause cheap.
constinit int pauses = 0;

} // namespace

void add(std::span<std::byte> memory, bool allows_reads) {
    constexpr std::size_t most_copies = 64; // The list is bounded because every pause lifts all of its guards.
    if (state == nullptr) state = new watch_state;
    std::vector<copy_under_way>& copies = state->copies;
    if (copies.size() == most_copies) copies.erase(copies.begin());
    // Where two overlap, the stricter guard must come later.
    copies.insert(allows_reads ? copies.begin() : copies.end(), {memory, allows_reads});
}

void end() {
    const std::unique_ptr<watch_state> ended(std::exchange(state, nullptr));
    if (!ended) return;
    for (page_guard& guard : ended->guards) guard.lift();
}

pause::pause() {
    if (pauses++ == 0 && state != nullptr) state->guards.clear();
}

pause::~pause() {
    if (--pauses > 0 || state == nullptr) return;
    for (const auto& [memory, allows_reads] : state->copies)
        state->guards.emplace_back(memory, allows_reads,
                                   "the host has used pinned memory while a queue was still copying it; call the "
                                   "queue's wait() first");
}

} // namespace orime::detail::pinned_watch

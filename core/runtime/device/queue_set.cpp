#include "core/runtime/device/queue_set.hpp"

#include <algorithm>
#include <utility>

namespace orime::detail {
namespace {

constinit thread_local const on_queue* innermost_queue = nullptr;

} // namespace

on_queue::on_queue(queue_set& queues, std::size_t number)
    : queues_(queues), number_(number), outer_(std::exchange(innermost_queue, this)) {
    ++queues_.queues_[number_]->selections;
}

on_queue::~on_queue() {
    --queues_.queues_[number_]->selections;
    innermost_queue = outer_;
}

const on_queue* on_queue::find(const queue_set& queues) {
    const on_queue* scope = innermost_queue;
    while (scope != nullptr && &scope->queues_ != &queues) scope = scope->outer_;
    return scope;
}

void queue_set::add_queue(bool is_internal) {
    queues_.push_back(std::make_unique<progress>(progress{driver_->make_queue(), is_internal}));
    for (const auto& each : queues_) each->followed.resize(queues_.size());
}

std::size_t queue_set::acquire(bool is_internal) {
    driver_.require_usable();
    for (std::size_t number = 1; number < queues_.size(); ++number)
        if (queues_[number]->is_internal == is_internal && std::exchange(queues_[number]->is_idle, false))
            return number;
    if (std::exchange(has_unmarked_uses_, false)) mark(0);
    add_queue(is_internal);
    return queues_.size() - 1;
}

std::size_t queue_set::current() const {
    const on_queue* scope = queues_.size() == 1 ? nullptr : on_queue::find(*this);
    return scope == nullptr ? 0 : scope->number_;
}

bool queue_set::comes_before(stamp earlier) const {
    const std::size_t own = current();
    return earlier.queue == own ||
           earlier.epoch <= std::max(queues_[earlier.queue]->finished, queues_[own]->followed[earlier.queue]);
}

bool queue_set::is_free(const usage& buffer) const {
    const auto is_followed = [&](stamp earlier) { return comes_before(earlier); };
    return is_followed(buffer.exclusive) && std::ranges::all_of(buffer.shared, is_followed) &&
           std::ranges::all_of(buffer.pending_exclusive, is_followed);
}

void queue_set::use(usage& buffer, access_mode mode) {
    // While there is one queue, every use counts as exclusive, which costs nothing to note.
    if (queues_.size() == 1) {
        buffer.exclusive.epoch = queues_[0]->epoch;
        has_unmarked_uses_ = true;
        return;
    }
    const auto note = [](std::vector<stamp>& list, stamp next) {
        const auto same = std::ranges::find(list, next.queue, &stamp::queue);
        stamp& noted = same == list.end() ? list.emplace_back(next) : *same;
        noted.epoch = std::max(noted.epoch, next.epoch);
    };
    const stamp now{current(), queues_[current()]->epoch};
    if (!comes_before(buffer.exclusive)) follow(buffer.exclusive);
    for (const stamp earlier : buffer.pending_exclusive)
        if (!comes_before(earlier)) follow(earlier);
    if (mode == access_mode::shared) return note(buffer.shared, now);

    for (const stamp earlier : buffer.shared)
        if (!comes_before(earlier)) follow(earlier);
    // A use that could not be followed belongs to another thread, which has yet to queue its kernel.
    const auto is_followed = [&](stamp earlier) { return comes_before(earlier); };
    std::erase_if(buffer.shared, is_followed);
    std::erase_if(buffer.pending_exclusive, is_followed);
    if (!is_followed(buffer.exclusive)) note(buffer.pending_exclusive, buffer.exclusive);
    buffer.exclusive = now;
}

void queue_set::use(std::vector<partial_use>& earlier, partial_use next) {
    constexpr std::size_t most_listed = 256;
    const std::size_t own = current();
    if (own == 0) return;
    for (const partial_use& other : earlier)
        if ((next.writes || other.writes) && next.first < other.last && other.first < next.last &&
            !comes_before(other.when))
            follow(other.when);

    // A list that grows too long loses its detail, which can only make queues wait needlessly.
    const bool is_full = earlier.size() >= most_listed;
    next.when = {own, queues_[own]->epoch};
    std::erase_if(earlier, [&](const partial_use& other) {
        if (was_waited_for(other.when)) return true;
        if (other.when.queue != own) return false;
        if (is_full)
            next = {std::min(next.first, other.first), std::max(next.last, other.last), next.writes || other.writes,
                    next.when};
        return next.first <= other.first && other.last <= next.last && (next.writes || !other.writes);
    });
    earlier.push_back(next);
}

std::uint64_t queue_set::close_epoch(std::size_t number) {
    driver_.require_usable();
    progress& queue = *queues_[number];
    return queue.selections > 0 ? queue.epoch - 1 : queue.epoch++;
}

void queue_set::mark(std::size_t number) {
    progress& queue = *queues_[number];
    const std::uint64_t last = close_epoch(number);
    queue.last_marker = queue.commands->mark();
    queue.marked = last;
}

// An existing marker is reused if possible, because a new one would also wait for the work that has come since.
void queue_set::follow(stamp earlier) {
    const progress& other = *queues_[earlier.queue];
    if (other.marked < earlier.epoch) mark(earlier.queue);
    commands().follow(*other.last_marker);
    queues_[current()]->followed[earlier.queue] = other.marked;
}

void queue_set::follow(std::size_t other) {
    if (other != current()) follow(stamp{other, queues_[other]->epoch});
}

void queue_set::wait(std::size_t number) {
    progress& queue = *queues_[number];
    const std::uint64_t last = close_epoch(number);
    unlocked([&] { queue.commands->wait(); });
    queue.finished = std::max(queue.finished, last);
}

void queue_set::wait_for_all() {
    for (std::size_t number = 0; number < queues_.size(); ++number)
        if (!queues_[number]->is_internal) wait(number);
}

void queue_set::download_alone(const std::function<void()>& download) {
    if (queues_.size() == 1 || on_queue::find(*this) != nullptr) return download();
    const std::size_t number = acquire(true);
    const std::unique_ptr<bool, void (*)(bool*)> loan(&queues_[number]->is_idle,
                                                      [](bool* is_idle) { *is_idle = true; });
    {
        const on_queue scope(*this, number);
        download();
    }
    wait(number);
}

} // namespace orime::detail

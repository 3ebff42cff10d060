#include "core/runtime/queue_set.hpp"

#include <algorithm>
#include <utility>

namespace orime::detail {

std::size_t queue_set::acquire() {
    if (idle_.empty()) {
        const std::size_t number = queues_.size();
        queues_.emplace_back();
        for (progress& each : queues_) each.followed.resize(queues_.size());
        const on_queue scope(*this, number);
        follow(0); // While that was the only queue, no use was noted.
        return number;
    }
    const std::size_t number = idle_.back();
    idle_.pop_back();
    return number;
}

std::size_t queue_set::select(std::size_t number) noexcept {
    if (number != current_) driver_.select_queue(number);
    return std::exchange(current_, number);
}

bool queue_set::comes_before(stamp earlier) const {
    return earlier.queue == current_ ||
           earlier.epoch <= std::max(queues_[earlier.queue].finished, queues_[current_].followed[earlier.queue]);
}

bool queue_set::is_free(const usage& buffer) const {
    return comes_before(buffer.exclusive) &&
           std::ranges::all_of(buffer.shared, [&](stamp earlier) { return comes_before(earlier); });
}

void queue_set::order(usage& buffer, access_mode mode) {
    const stamp now{current_, queues_[current_].epoch};
    if (!comes_before(buffer.exclusive)) follow(buffer.exclusive.queue);
    if (mode == access_mode::shared) {
        std::erase_if(buffer.shared, [&](stamp earlier) { return earlier.queue == current_; });
        buffer.shared.push_back(now);
        return;
    }
    for (const stamp earlier : buffer.shared)
        if (!comes_before(earlier)) follow(earlier.queue);
    buffer.shared.clear();
    buffer.exclusive = now;
}

void queue_set::order(std::vector<partial_use>& earlier, partial_use next) {
    constexpr std::size_t most_listed = 256;
    for (const partial_use& other : earlier)
        if ((next.writes || other.writes) && next.first < other.last && other.first < next.last &&
            !comes_before(other.when))
            follow(other.when.queue);

    // A list that grows too long loses its detail, which can only make queues wait needlessly.
    const bool is_full = earlier.size() >= most_listed;
    next.when = {current_, queues_[current_].epoch};
    std::erase_if(earlier, [&](const partial_use& other) {
        if (other.when.epoch <= queues_[other.when.queue].finished) return true;
        if (other.when.queue != current_) return false;
        if (is_full)
            next = {std::min(next.first, other.first), std::max(next.last, other.last), next.writes || other.writes,
                    next.when};
        return next.first <= other.first && other.last <= next.last && (next.writes || !other.writes);
    });
    earlier.push_back(next);
}

void queue_set::follow(std::size_t other) {
    if (other == current_) return;
    const auto [last, reached] = close_epoch(other);
    driver_.follow(*reached);
    queues_[current_].followed[other] = last.epoch;
}

std::pair<stamp, std::unique_ptr<marker>> queue_set::close_epoch(std::size_t number) {
    const on_queue scope(*this, number);
    std::unique_ptr<marker> reached = driver_.mark();
    return {stamp{number, queues_[number].epoch++}, std::move(reached)};
}

void queue_set::note_finished(stamp reached) {
    queues_[reached.queue].finished = std::max(queues_[reached.queue].finished, reached.epoch);
}

void queue_set::wait_for_all() {
    for (std::size_t number = 0; number < queues_.size(); ++number) {
        const on_queue scope(*this, number);
        driver_.wait();
        queues_[number].finished = queues_[number].epoch++;
    }
}

} // namespace orime::detail

// One device's queues, and the order between those that use the same memory. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/backend.hpp"

namespace orime::detail {

/// A queue's work is cut into epochs, one of which ends whenever something waits for the queue.
struct stamp {
    std::size_t queue = 0;
    std::uint64_t epoch = 0;
};

/// The work that may still be using a buffer.
struct usage {
    stamp exclusive;
    std::vector<stamp> shared; ///< Since then; at most one for each queue.
};

/// A queue's work on a part of a buffer that queues share.
struct partial_use {
    std::size_t first;
    std::size_t last;
    bool writes;
    stamp when = {};
};

/// Shared uses follow the last exclusive one. An exclusive use follows all.
enum class access_mode { shared, exclusive };

class queue_set {
public:
    explicit queue_set(backend& driver) : driver_(driver) {}

    /// A number that no orime::queue has. Queue 0 is the device's own.
    std::size_t acquire();
    void give_back(std::size_t number) { idle_.push_back(number); }

    [[nodiscard]] std::size_t current() const { return current_; }
    /// Gives the one that was current.
    std::size_t select(std::size_t number) noexcept;

    /// Orders the current queue after earlier uses, and notes this one.
    void use(usage& buffer, access_mode mode) {
        if (queues_.size() > 1) order(buffer, mode);
    }
    /// Orders the current queue after those earlier uses that overlap this one, if either writes, and notes this one.
    void use(std::vector<partial_use>& earlier, partial_use next) {
        if (current_ != 0) order(earlier, next);
    }
    /// Whether the current queue could have the buffer to itself without waiting for another.
    [[nodiscard]] bool is_free(const usage& buffer) const;

    /// What the current queue is given from now on waits for what `other` has so far.
    void follow(std::size_t other);
    /// Ends the queue's epoch. Once the marker is reached, pass the stamp to note_finished.
    std::pair<stamp, std::unique_ptr<marker>> close_epoch(std::size_t number);
    void note_finished(stamp reached);
    void wait_for_all();

private:
    struct progress {
        std::uint64_t epoch = 1;
        std::uint64_t finished = 0;
        std::vector<std::uint64_t> followed = {}; ///< The last epoch of each other queue that this one waits for.
    };

    void order(usage& buffer, access_mode mode);
    void order(std::vector<partial_use>& earlier, partial_use next);
    [[nodiscard]] bool comes_before(stamp earlier) const;

    backend& driver_;
    std::vector<progress> queues_ = std::vector<progress>(1);
    std::vector<std::size_t> idle_;
    std::size_t current_ = 0;
};

/// Makes a queue current for the length of a scope.
class on_queue {
public:
    on_queue(queue_set& queues, std::size_t number) : queues_(queues), outer_(queues.select(number)) {}
    on_queue(const on_queue&) = delete;
    on_queue& operator=(const on_queue&) = delete;
    ~on_queue() { queues_.select(outer_); }

private:
    queue_set& queues_;
    std::size_t outer_;
};

} // namespace orime::detail

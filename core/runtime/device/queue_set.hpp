// Holds one device's queues, and orders the work of those that use the same memory.
#pragma once

#include "core/runtime/device/driver.hpp"

namespace orime::detail {

/// Names a point in a queue's work. That work is cut into epochs, and an epoch ends when something waits for the queue.
struct stamp {
    std::size_t queue = 0;
    std::uint64_t epoch = 0;
};

/// Records the work that may still be using a buffer.
struct usage {
    stamp exclusive;
    std::vector<stamp> shared; ///< These came after `exclusive`. Each queue has at most one.
    /// These came before `exclusive`, which could not follow them: their threads had yet to queue their kernels.
    std::vector<stamp> pending_exclusive;
};

/// Records one queue's work on the bytes [first, last) of a buffer that queues share.
struct partial_use {
    std::size_t first;
    std::size_t last;
    bool writes;
    stamp when = {};
};

/// A shared use waits for the last exclusive use. An exclusive use waits for all earlier uses.
enum class access_mode { shared, exclusive };

class queue_set {
public:
    explicit queue_set(const driver& owner) : driver_(owner) { add_queue(false); }

    /// Returns the number of an idle or new queue. Queue 0 is the device's default queue, and is never returned.
    std::size_t acquire(bool is_internal = false);
    void give_back(std::size_t number) { queues_[number]->is_idle = true; }

    /// Returns the queue that this thread has selected with an on_queue, or else 0.
    [[nodiscard]] std::size_t current() const;
    /// Returns the current queue for reports, in which the runtime's internal queues count as queue 0.
    [[nodiscard]] std::size_t current_for_user() const { return queues_[current()]->is_internal ? 0 : current(); }
    /// Throws device_error after fork().
    [[nodiscard]] command_queue& commands() const {
        driver_.require_usable();
        return *queues_[current()]->commands;
    }

    /// Orders the current queue after earlier uses, and notes this one.
    void use(usage& buffer, access_mode mode);
    /// Orders the current queue after those earlier uses that overlap this one, if either writes, and notes this one.
    void use(std::vector<partial_use>& earlier, partial_use next);
    [[nodiscard]] bool was_waited_for(stamp work) const { return work.epoch <= queues_[work.queue]->finished; }
    /// Returns whether the current queue could use the buffer exclusively without waiting for another queue.
    [[nodiscard]] bool is_free(const usage& buffer) const;

    /// Makes later work on the current queue wait for the work that `other` has been given so far.
    void follow(std::size_t other);
    /// Waits, without the lock, for the work that the queue has been given so far.
    void wait(std::size_t number);
    void wait_for_all();

    /// Runs a blocking download, for a thread that may have selected no queue. Where the program has several queues, it
    /// borrows an idle one, so that the download waits for its own data and not for another thread's kernels.
    void download_alone(const std::function<void()>& download);

private:
    friend class on_queue;

    struct progress {
        std::unique_ptr<command_queue> commands;
        bool is_internal;
        bool is_idle = false;
        int selections = 0; ///< While it is positive, a use may have been noted whose command is not yet queued.
        std::uint64_t epoch = 1;
        std::uint64_t finished = 0;
        std::vector<std::uint64_t> followed = {}; ///< It holds the last epoch of each queue that this one waits for.
        std::unique_ptr<marker> last_marker = {}; ///< It lies after all commands of the epoch `marked`.
        std::uint64_t marked = 0;
    };

    void add_queue(bool is_internal);
    /// Starts a new epoch unless the queue is selected. Returns the last epoch whose commands have all been queued.
    std::uint64_t close_epoch(std::size_t number);
    void mark(std::size_t number);
    void follow(stamp earlier);
    [[nodiscard]] bool comes_before(stamp earlier) const;

    const driver& driver_;
    std::vector<std::unique_ptr<progress>> queues_;
    bool has_unmarked_uses_ = false; ///< Buffers were used while there was only one queue.
};

/// Makes a queue this thread's current one for the length of a scope.
class on_queue {
public:
    on_queue(queue_set& queues, std::size_t number);
    on_queue(const on_queue&) = delete;
    on_queue& operator=(const on_queue&) = delete;
    ~on_queue();

private:
    friend class queue_set;
    /// Returns this thread's innermost scope on these queues, or null.
    static const on_queue* find(const queue_set& queues);

    queue_set& queues_;
    std::size_t number_;
    const on_queue* outer_;
};

} // namespace orime::detail

// Runs a graph's actions as one prepared sequence if they are all on one queue, and otherwise one at a time.
#pragma once

#include "core/runtime/bind/launch_claims.hpp"
#include "core/runtime/graph/recording.hpp"

#include <list>

namespace orime::detail {

using resolved_action = std::variant<resolved_loop, exchange>;

class graph_state {
public:
    explicit graph_state(std::vector<action> actions);
    graph_state(const graph_state&) = delete;
    graph_state& operator=(const graph_state&) = delete;
    ~graph_state();

    [[nodiscard]] const std::vector<action>& actions() const { return recorded_; }

    void run();
    run_result run_until(const scalar<bool>& done, std::int64_t limit);

private:
    struct prepared {
        std::vector<kernel_arg> addresses; ///< This is the key, since swaps, regions and layouts can move the data.
        std::vector<device_block> scratch;
        std::unique_ptr<sequence> launches;
    };

    /// Brings the actions up to date, and returns whether they can run as one sequence.
    bool resolve_actions();
    void choose_site();
    void forget_sequences();
    void run_one_at_a_time() const;
    /// Calls `run` under the lock if the actions can be one sequence, and returns whether it did.
    template <class Run>
    bool try_as_sequence(const Run& run);
    [[nodiscard]] int passes_per_sequence() const;
    /// Takes the place of sequence_for in a rehearsal.
    void plan_only(int passes, const resolved_loop* ending);
    void run_sequence();
    /// Returns the number of passes.
    std::int64_t repeat_sequence(const scalar<bool>& done, std::int64_t limit);
    void claim_from_other_copies() const;
    [[nodiscard]] reservation reserve_data(const resolved_loop* ending) const;
    /// Throws if a loop cannot run. Makes the user's memory current, and chooses layouts, for all the loops together.
    void place_data(launch_claims& claims, std::int64_t passes) const;
    void apply_exchanges() const;
    /// Brings all data to the device, and returns the kernel arguments of all actions.
    std::vector<kernel_arg> bind_data(const resolved_loop* ending) const;
    /// Finds or prepares the sequence of `passes` passes, each followed by `ending` if there is one.
    sequence& sequence_for(int passes, const resolved_loop* ending, reservation& data);

    std::vector<action> recorded_;
    std::vector<resolved_action> actions_; ///< These are as at the last run. With a host step there are none.
    bool has_host_step_;
    bool has_site_ = false;          ///< The next three members are up to date.
    device_state* device_ = nullptr; ///< It is null if the actions must run one at a time.
    std::shared_ptr<queue_state> queue_;
    int period_ = 1; ///< After this many passes, swapped arrays are back where they began.
    /// While it is positive, it counts the passes that are left. Setting `done` negates it.
    scalar<std::int64_t> remaining_;
    std::list<prepared> recent_;
};

} // namespace orime::detail

// Runs recorded actions: as one prepared sequence where they are all on one queue, else one at a time.
#pragma once

#include "core/runtime/coherence.hpp"
#include "core/runtime/plan.hpp"
#include "core/runtime/recording.hpp"

#include <list>

namespace orime::detail {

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
        std::vector<slot> addresses; ///< Swaps, regions, layouts and other devices can all move the data.
        std::vector<device_block> scratch;
        std::unique_ptr<sequence> launches;
    };

    /// Brings the actions up to date, and says whether they can run as one sequence.
    bool prepare_run();
    void choose_site();
    void forget_sequences();
    void run_one_at_a_time() const;
    /// Throws for a step that cannot run, and then makes the user's memory current for all.
    void claim_data(launch_claims& claims) const;
    void apply_exchanges() const;
    void settle_layouts(std::int64_t passes) const;
    /// Brings all data to the device, and says where it is.
    std::vector<slot> place_data(const step* ending) const;
    /// `passes` passes, each followed by `ending` if there is one.
    sequence& sequence_for(int passes, const step* ending);

    std::vector<action> recorded_;
    std::vector<action> actions_;                ///< With the memory that their variables held at the last run.
    std::vector<const traced_kernel*> versions_; ///< Of their kernels, at the last run.
    bool has_host_step_;
    device_state* device_ = nullptr; ///< Null if the host must take part.
    std::shared_ptr<queue_state> queue_;
    int period_ = 1; ///< After this many passes, swapped arrays are back where they began.
    /// While positive, the passes left. Once `done` is set, their negative.
    scalar<std::int64_t> remaining_;
    std::list<prepared> recent_;
};

} // namespace orime::detail

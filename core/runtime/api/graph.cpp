#include "core/runtime/graph/graph_state.hpp"
#include "core/runtime/process/float_mode.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime {

graph::graph() : state_(std::make_shared<detail::graph_state>(std::vector<detail::action>{})) {}

void graph::run() const {
    detail::require_default_float_mode();
    detail::recording* open = detail::recording::current();
    if (open == nullptr) return state_->run();
    for (const detail::action& next : state_->actions()) open->add(next);
}

run_result graph::run_until(const scalar<bool>& done, std::int64_t limit) const {
    detail::require_not_recording("run_until cannot be called");
    detail::require_default_float_mode();
    if (limit < 0) throw input_error(fmt::format("run_until: the limit is {}, and must not be negative", limit));
    if (limit == 0) return {0, done.get()};
    return state_->run_until(done, limit);
}

detail::recorder::recorder()
    : recording_(std::make_unique<recording>()), outer_(std::exchange(recording::current(), recording_.get())) {}

detail::recorder::~recorder() { recording::current() = outer_; }

graph detail::recorder::finish() const { return graph(std::make_shared<graph_state>(recording_->finish())); }

} // namespace orime

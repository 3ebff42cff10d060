// Loops recorded once and run many times, without the host between them.
#pragma once

#include <orime/scalar.hpp>

#include <concepts>
#include <memory>

namespace orime {
namespace detail {

class graph_state;
class recorder;
class recording;

struct host_call {
    std::shared_ptr<void> function;
    void (*call)(void* function);
    bool waits = true;
};

void submit(const host_call& work);

template <class Function>
host_call call_of(Function function, bool waits) {
    return {std::make_shared<Function>(std::move(function)), [](void* stored) { (*static_cast<Function*>(stored))(); },
            waits};
}

/// Unlike host_step, it lets the devices go on meanwhile.
template <class Function>
void host_step_now(Function function) {
    submit(call_of(std::move(function), false));
}

} // namespace detail

struct run_result {
    std::int64_t iterations;
    bool done;
};

/// A handle: copies share the recording. It keeps the arrays and scalars that it uses alive.
class graph {
public:
    /// Does nothing when run.
    graph();

    /// One pass. Inside orime::record, it records the pass.
    void run() const;

    /// Tests `done` before each pass, and stops when it is set or after `limit` passes. Waits for the answer.
    run_result run_until(const scalar<bool>& done, std::int64_t limit) const; // NOLINT(modernize-use-nodiscard)

private:
    friend class detail::recorder;
    explicit graph(std::shared_ptr<detail::graph_state> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::graph_state> state_;
};

namespace detail {

/// While one lives, its thread's steps go into a graph.
class recorder {
public:
    recorder();
    recorder(const recorder&) = delete;
    recorder& operator=(const recorder&) = delete;
    ~recorder();

    [[nodiscard]] graph finish() const;

private:
    std::unique_ptr<recording> recording_;
    recording* outer_;
};

} // namespace detail

/// Calls `body` once and runs none of its loops. Plain numbers are frozen: keep what changes in scalars.
template <std::invocable Body>
[[nodiscard]] graph record(Body&& body) {
    const detail::recorder recorder;
    body();
    return recorder.finish();
}

/// Calls `function` on the host, after the loops before it: at once or, inside orime::record, in every pass.
template <std::invocable Function>
void host_step(Function function) {
    detail::submit(detail::call_of(std::move(function), true));
}

} // namespace orime

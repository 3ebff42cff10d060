/// \file
/// Loops recorded once and run many times, without the host between them.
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

/// Unlike host_step, it does not wait for the devices first.
template <class Function>
void host_step_now(Function function) {
    submit(call_of(std::move(function), false));
}

} // namespace detail

/// How graph::run_until() ended.
struct run_result {
    std::int64_t iterations; ///< The number of passes that ran.
    bool done;               ///< Whether the flag was set at the end. If not, the limit stopped the run.
};

/// A sequence of loops that record() has captured, and that can run many times. Copies share the recording.
///
/// A graph refers to variables as a lambda that captures by reference does. It keeps its arrays and scalars alive, but
/// your own containers must outlive it, and must be in a data region at each run.
class graph {
public:
    /// Makes an empty graph, which does nothing when it runs.
    graph();

    /// Runs one pass. Inside record(), it adds the pass to that recording.
    /// \throws input_error if an array or a container has changed its size, or if your memory is in no data region.
    void run() const;

    /// Runs passes until `done` is set or `limit` passes have run, and waits for the result. It tests `done` before
    /// each pass, and gives the same count on every device.
    /// \throws input_error if `limit` is negative, inside record(), and as run() does.
    run_result run_until(const scalar<bool>& done, std::int64_t limit) const; // NOLINT(modernize-use-nodiscard)

private:
    friend class detail::recorder;
    explicit graph(std::shared_ptr<detail::graph_state> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::graph_state> state_;
};

namespace detail {

/// While a recorder exists, its thread's loops go into a graph instead of running.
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

/// Calls `body` once, and returns its loops as a graph without running them. Scalar arithmetic, assignment and
/// orime::swap() of arrays, and host_step() are recorded too. Keep the numbers that change in scalars: a run
/// throws input_error if a kernel's captured variable has changed.
/// \code
/// orime::array<double> u(x);
/// orime::scalar<bool> done = false;
/// const orime::graph halve = orime::record([&] {
///     done = orime::loop(n).max([&](int i) { return u[i] /= 2; }) < 1e-6;
/// });
/// const auto [passes, converged] = halve.run_until(done, 1000);
/// \endcode
/// \throws input_error if `body` reads or writes an array or a scalar on the host, makes or moves an array, or uses a
/// data region or an update.
template <std::invocable Body>
[[nodiscard]] graph record(Body&& body) {
    const detail::recorder recorder;
    // In a frame of their own, the body's variables can be told from those that outlive the recording.
    [&]() __attribute__((noinline)) { body(); }();
    return recorder.finish();
}

/// Calls `function` on the host, after the loops before it have finished. Inside record(), the call is made in each
/// pass instead, and the graph then runs one step at a time.
template <std::invocable Function>
void host_step(Function function) {
    detail::submit(detail::call_of(std::move(function), true));
}

} // namespace orime

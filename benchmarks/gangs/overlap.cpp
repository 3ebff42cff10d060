#include "overlap.hpp"

#include "../../examples/pipeline/pipeline.hpp"
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "workloads.hpp"

#include <stdexcept>

namespace gangs {

void time_pipeline(const orime::device& device, std::size_t count, int rounds) {
    constexpr std::size_t pieces = 16;
    const std::vector queues{orime::queue(device), orime::queue(device), orime::queue(device), orime::queue(device)};
    const std::vector<float> start = random_floats(static_cast<std::int64_t>(count));
    pipeline::pinned_floats values(start.begin(), start.end(), orime::pinned_allocator<float>(device));

    // The serial form is the best that one queue can do: one copy in, one kernel and one copy out.
    const auto form = [&](bool overlaps, int steps) {
        const auto run = [&, overlaps, steps](int launches) {
            for (; launches > 0; --launches)
                pipeline::process(values, steps, overlaps ? count / pieces : count,
                                  std::span(queues).first(overlaps ? queues.size() : 1));
        };
        return contender{run, [&] { return fingerprint_of(values.data(), std::ssize(values)); }};
    };

    // The number of steps is chosen so that the kernel lasts as long as the copy in one direction.
    const int trial_steps = is_gpu(device) ? 2048 : 16;
    const std::vector<double> trial = best_times({form(false, 0), form(false, trial_steps)}, 1);
    const double balance = trial[0] / 2 / std::max(trial[1] - trial[0], trial[0] / 16);
    const int steps = std::max(1, static_cast<int>(trial_steps * balance));

    const std::vector both{form(true, steps), form(false, steps)};
    const std::vector<double> best = best_times(both, rounds);
    print(device, "pipeline", "size", static_cast<double>(count));
    print(device, "pipeline", "steps", steps);
    print(device, "pipeline", "copies", trial[0]);
    print(device, "pipeline", "orime", best[0]);
    print(device, "pipeline", "plain", best[1]);

    const auto outcome = [&](const contender& which) {
        std::ranges::copy(start, values.begin());
        which.run(1);
        return which.result().hash;
    };
    if (outcome(both[0]) != outcome(both[1])) throw std::runtime_error("the pipeline and its serial form disagree");
    for (std::size_t i = 0; i < count; i += count / 100) {
        float expected = start[i];
        for (int step = 0; step < steps; ++step) expected = std::fma(-expected, expected, 1.5F);
        if (values[i] != expected) throw std::runtime_error(fmt::format("item {} differs from plain code's", i));
    }
}

} // namespace gangs

#include "core/ir/checked_trace.hpp"

#include "core/ir/analysis.hpp"
#include "core/ir/builder.hpp"

#include <orime/error.hpp>

#include <algorithm>

namespace orime::detail::ir {
namespace {

// Perturbing every body takes quadratic time, so a kernel that would exceed this budget is only sampled.
constexpr std::size_t max_retraced_statements = 4'000'000;
// A plain C++ counter may have no effect for many iterations, so loop bodies are repeated. Large kernels get fewer runs
// than usual, and small loops get as many more as fit in a millisecond or two.
constexpr std::size_t usual_loop_runs = 40;
constexpr std::size_t repeated_statements = 100'000;
// A kernel that draws one random bit gives the same trace by chance half of the time.
constexpr int plain_repeats = 24;

bool is_trace_unchanged(void (*traced_form)(), const perturbation& variation) {
    try {
        builder recording(max_traced_statements, variation);
        traced_form();
        return recording.finish().statements == variation.reference->statements;
    } catch (const std::exception&) {
        return false; // The reference did not throw, so the change made a difference.
    }
}

} // namespace

function trace_once(void (*traced_form)()) {
    builder recording(max_traced_statements);
    traced_form();
    return recording.finish();
}

bool matches_trace(void (*traced_form)(), const function& trace) {
    try {
        builder comparison(trace);
        traced_form();
        return comparison.matches_earlier();
    } catch (const std::exception&) {
        return false; // The caller then traces it again, which throws the real error if there is one.
    }
}

function checked_trace(void (*traced_form)()) {
    function reference = trace_once(traced_form);
    for (int k = 0; k < plain_repeats; ++k)
        if (!matches_trace(traced_form, reference))
            throw kernel_error("it does something else each time that it is called, which a device cannot follow; "
                               "replace rand() with orime::uniform, a clock with a number in .with(...), and a "
                               "global or static counter with the loop's index or an atomic");
    std::vector<value_id> openers;
    for (value_id id = 0; id < reference.size(); ++id)
        if (opens_body(reference[id].op)) openers.push_back(id);

    const std::size_t round = openers.size() * reference.statements.size();
    const std::size_t stride = 1 + 3 * round / max_retraced_statements;
    const auto runs =
        static_cast<int>(std::clamp<std::size_t>(max_retraced_statements / (round + 1), 2, usual_loop_runs));
    const per_value<value_id> end_of = find_ends(reference);
    const auto loops = std::ranges::count_if(reference.statements, is_loop, &statement::op);
    for (std::size_t k = 0; k < openers.size(); k += stride) {
        const auto cost = static_cast<std::size_t>((end_of[openers[k]] - openers[k]) * (loops + 1));
        const int passes = std::max(runs, static_cast<int>(repeated_statements / cost));
        const auto unaffected = [&](perturbation::change what) {
            return is_trace_unchanged(traced_form, {&reference, what, openers[k], passes});
        };
        if (!unaffected(perturbation::change::skip_one) || !unaffected(perturbation::change::skip_from) ||
            (is_loop(reference[openers[k]].op) && !unaffected(perturbation::change::repeat_one)))
            throw kernel_error("a plain C++ variable changes inside orime::when or a loop, where a device cannot "
                               "follow it; declare it with orime::local, as in auto flag = orime::local(i, 0)");
    }
    return reference;
}

} // namespace orime::detail::ir

#include "core/ir/checked_trace.hpp"

#include "core/ir/builder.hpp"

#include <orime/error.hpp>

#include <algorithm>

namespace orime::detail::ir {
namespace {

// Probing every body is quadratic. This keeps it to a fraction of a second by probing a sample of large kernels.
constexpr std::size_t max_retraced_statements = 4'000'000;
// A plain counter may change nothing for several passes. Large kernels get fewer.
constexpr std::size_t most_loop_runs = 40;

bool survives(void (*symbolic_form)(), const probe& variation) {
    try {
        builder recording(max_traced_statements, variation);
        symbolic_form();
        return recording.finish().statements == variation.reference->statements;
    } catch (const std::exception&) {
        return false; // The reference did not throw, so the change made a difference.
    }
}

} // namespace

function trace_once(void (*symbolic_form)()) {
    builder recording(max_traced_statements);
    symbolic_form();
    return recording.finish();
}

function checked_trace(void (*symbolic_form)()) {
    function reference = trace_once(symbolic_form);
    std::vector<value_id> openers;
    for (value_id id = 0; id < reference.size(); ++id)
        if (opens_body(reference[id].op)) openers.push_back(id);

    const std::size_t round = openers.size() * reference.statements.size();
    const std::size_t stride = 1 + 3 * round / max_retraced_statements;
    const auto runs =
        static_cast<int>(std::clamp<std::size_t>(max_retraced_statements / (round + 1), 2, most_loop_runs));
    for (std::size_t k = 0; k < openers.size(); k += stride) {
        const auto unaffected = [&](probe::change what) {
            return survives(symbolic_form, {&reference, what, openers[k], runs});
        };
        if (!unaffected(probe::change::skip_one) || !unaffected(probe::change::skip_from) ||
            (is_loop(reference[openers[k]].op) && !unaffected(probe::change::repeat_one)))
            throw kernel_error("a plain C++ variable changes inside orime::when or a loop, where a device cannot "
                               "follow it; declare it with orime::local, as in auto flag = orime::local(i, 0)");
    }
    return reference;
}

} // namespace orime::detail::ir

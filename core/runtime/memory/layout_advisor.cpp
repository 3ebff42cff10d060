#include "core/runtime/memory/layout_advisor.hpp"

#include "core/layout/layout_check.hpp"
#include "core/runtime/watch/describe.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// A smaller array stays in a cache, and converting it would cost the compilation of a kernel.
constexpr std::size_t small_bytes = std::size_t{64} << 10;
/// The model is rough, so a candidate must beat the present layout by this factor.
constexpr double margin = 1.1;
/// Even a free return to the declared layout is given a cost, since leaving it again is not free.
constexpr double least_share = 0.1;
constexpr const char* asked_for = "the program asked for it";
constexpr const char* seen_otherwise =
    "the memory is used with another shape or type than its data region gave it, or by another library";

} // namespace

layout_advisor::layout_advisor(const structure& shape, device_kind kind)
    : shape_(shape), kind_(kind), policy_(kind == device_kind::gpu ? shape.on_gpu : shape.on_cpu), reason_(asked_for) {
    if (!policy_.is_automatic) return;
    policy_ = as_declared;
    reason_ = "an array of less than 64 KiB stays as it is declared";
    if (bytes_in_layout(as_declared, shape) >= small_bytes) candidates_ = candidate_layouts(shape);
    savings_.resize(candidates_.size());
}

arrangement layout_advisor::first_choice(const workload& coming) {
    if (coming.needs_declared) {
        if (!candidates_.empty() || policy_ != as_declared) reason_ = seen_otherwise;
        return as_declared;
    }
    if (candidates_.empty()) return policy_;
    // Records start as soa: a later gather soon pays for a conversion, while a stream over a few fields would not.
    const std::size_t usual = position_of({.split = shape_.element->fields.size() > 1});
    const std::vector<double> costs = costs_of(coming);
    const auto best = static_cast<std::size_t>(std::ranges::min_element(costs) - costs.begin());
    if (costs[usual] - margin * costs[best] > conversion_cost(shape_, kind_) / 1000) {
        explain(coming, best, usual);
        return candidates_[best];
    }
    if (costs[0] > margin * costs[usual])
        explain(coming, usual, 0);
    else
        reason_ = "data starts in this layout, and no loop so far would gain enough from another";
    return candidates_[usual];
}

arrangement layout_advisor::next_choice(const arrangement& current, const workload& coming, double return_share) {
    if (coming.needs_declared) {
        if (current != as_declared) {
            note_conversion();
            reason_ = seen_otherwise;
        }
        return as_declared;
    }
    if (candidates_.empty()) {
        if (policy_.is_automatic) return current;
        if (current != policy_) reason_ = asked_for;
        return policy_;
    }
    const std::size_t now = position_of(current);
    const std::vector<double> costs = costs_of(coming);
    credit(costs, now);
    const auto best = static_cast<std::size_t>(std::ranges::max_element(savings_) - savings_.begin());
    if (savings_[best] <=
        patience_ * conversion_cost(shape_, kind_) * (best == 0 ? std::max(return_share, least_share) : 1)) {
        if (spent_ == costs[now] && costs[0] > margin * costs[now]) explain(coming, now, 0);
        return current;
    }
    if (costs[best] < costs[now])
        explain(coming, best, now);
    else
        reason_ = "the host uses the array too often for a copy in another layout to pay";
    note_conversion();
    return candidates_[best];
}

void layout_advisor::note_host_visit(const arrangement& current) {
    if (candidates_.empty()) return;
    std::vector<double> costs(candidates_.size(), conversion_cost(shape_, kind_) / 2);
    costs[0] = 0;
    credit(costs, position_of(current));
}

bool layout_advisor::give_up() {
    if (candidates_.empty() || reason_ == seen_otherwise) return false;
    candidates_.clear();
    policy_.is_automatic = true;
    reason_ = "the device had no memory for a conversion";
    return true;
}

std::vector<double> layout_advisor::costs_of(const workload& coming) {
    std::vector<double> total(candidates_.size());
    for (const workload::loop& next : coming.loops) {
        std::vector<double>& each = known_costs_[next.pattern];
        while (each.size() < total.size())
            each.push_back(access_cost(*next.pattern, shape_, candidates_[each.size()], kind_));
        for (std::size_t k = 0; k < total.size(); ++k) total[k] += each[k] * next.iterations;
    }
    return total;
}

void layout_advisor::explain(const workload& coming, std::size_t chosen, std::size_t other) {
    const workload::loop& decisive = *std::ranges::max_element(coming.loops, {}, [&](const workload::loop& next) {
        return (known_costs_[next.pattern][other] - known_costs_[next.pattern][chosen]) * next.iterations;
    });
    const std::vector<double>& costs = known_costs_[decisive.pattern];
    reason_ = fmt::format("{} {}, which would move {:.1f} times as many bytes under {}", describe(*decisive.work),
                          describe(*decisive.pattern, shape_), costs[other] / costs[chosen],
                          name_of(candidates_[other], shape_));
}

std::size_t layout_advisor::position_of(const arrangement& layout) const {
    return static_cast<std::size_t>(std::ranges::find(candidates_, layout) - candidates_.begin());
}

// A loop that prefers the present layout takes savings away again, so alternating loops are judged by their sum.
void layout_advisor::credit(const std::vector<double>& costs, std::size_t current) {
    spent_ += costs[current];
    for (std::size_t k = 0; k < costs.size(); ++k)
        savings_[k] = std::max(0.0, savings_[k] + costs[current] - margin * costs[k]);
}

// A conversion soon after the last makes the next one wait twice as long.
void layout_advisor::note_conversion() {
    patience_ = spent_ < 8 * patience_ * conversion_cost(shape_, kind_) ? 2 * patience_ : 1;
    spent_ = 0;
    std::ranges::fill(savings_, 0);
}

} // namespace orime::detail

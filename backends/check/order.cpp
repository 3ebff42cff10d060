#include "backends/check/order.hpp"

#include "core/lowering/scan_shape.hpp"

#include <orime/detail/loop_request.hpp>

#include <utility>

namespace orime::detail::check {

tree_order::tree_order(result_bits identity, std::int64_t leaf_length, combiner combine)
    : identity_(std::move(identity)), leaf_length_(static_cast<std::size_t>(leaf_length)), combine_(std::move(combine)),
      lanes_(tree::lanes, identity_) {}

void tree_order::add(const result_bits& item) {
    combine_(lanes_[in_leaf_ % tree::lanes], item);
    if (++in_leaf_ == leaf_length_) finish_leaf();
}

void tree_order::finish_leaf() {
    for (std::size_t half = tree::lanes / 2; half > 0; half /= 2)
        for (std::size_t lane = 0; lane < half; ++lane) combine_(lanes_[lane], lanes_[lane + half]);
    leaves_.push_back(lanes_[0]);
    lanes_.assign(tree::lanes, identity_);
    in_leaf_ = 0;
}

std::span<const result_bits> tree_order::close_leaves() {
    if (in_leaf_ > 0 || leaves_.empty()) finish_leaf();
    return leaves_;
}

result_bits tree_order::finish() {
    close_leaves();
    std::size_t width = tree::top;
    while (width < leaves_.size()) width *= tree::radix;
    for (std::size_t gap = 1; gap < width; gap *= 2)
        for (std::size_t k = 0; k < leaves_.size(); k += 2 * gap)
            combine_(leaves_[k], k + gap < leaves_.size() ? leaves_[k + gap] : identity_);
    return leaves_[0];
}

scan_order::scan_order(number_type type) : plus_(wrapping_addition(type)) {
    const std::int64_t run = scan_shape::run(ir::size_of(type));
    lengths_ = {run, run * scan_shape::row, run * scan_shape::lanes};
}

void scan_order::close(std::size_t level) {
    sums_[level + 1] = plus_(sums_[level + 1], std::exchange(sums_[level], 0), 0);
}

std::uint64_t scan_order::add(std::uint64_t item, bool is_inclusive) {
    const std::uint64_t before = std::exchange(sums_[0], plus_(sums_[0], item, 0));
    const std::uint64_t sum =
        plus_(sums_[3], plus_(plus_(sums_[2], sums_[1], 0), is_inclusive ? sums_[0] : before, 0), 0);
    ++count_;
    for (std::size_t level = 0; level < lengths_.size() && count_ % lengths_[level] == 0; ++level) close(level);
    return sum;
}

std::uint64_t scan_order::finish() {
    for (std::size_t level = 0; level < lengths_.size(); ++level) close(level);
    return sums_.back();
}

} // namespace orime::detail::check

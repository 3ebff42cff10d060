// The words are the first leaf, the end leaf, the number of nodes, and then the nodes from left to right.
// A node's size follows from its place: it is the largest subtree that starts there and fits in the run.
#include "distributed/tree_nodes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace orime::detail {
namespace {

constexpr std::size_t first_word = 0, end_word = 1, count_word = 2, node_words = 3;
/// The sizes of a run's nodes rise and then fall, and the longest loop has 2^32 leaves.
constexpr std::size_t most_nodes = 64;

} // namespace

tree_nodes::tree_nodes(join_function join, std::size_t parts, std::int64_t first_leaf)
    : join_(join), parts_(parts), words_(node_words + most_nodes * parts) {
    words_[first_word] = words_[end_word] = static_cast<std::uint64_t>(first_leaf);
}

void tree_nodes::add_subtree(const std::uint64_t* value, std::uint64_t leaves) {
    std::uint64_t start = words_[end_word];
    words_[end_word] += leaves;
    std::uint64_t* top = &words_[node_words + words_[count_word]++ * parts_];
    std::copy_n(value, parts_, top);
    for (; (start & leaves) != 0 && start - leaves >= words_[first_word]; start -= leaves, leaves *= 2) {
        join_(top - parts_, top);
        top -= parts_;
        --words_[count_word];
    }
}

void tree_nodes::merge(const std::uint64_t* left, std::uint64_t* right) const {
    tree_nodes both(join_, parts_, 0);
    std::copy_n(left, words_.size(), both.words_.begin());
    const std::uint64_t* node = right + node_words;
    for (std::uint64_t start = right[first_word]; start < right[end_word]; node += parts_) {
        std::uint64_t leaves = std::bit_floor(right[end_word] - start);
        while (start % leaves != 0) leaves /= 2;
        both.add_subtree(node, leaves);
        start += leaves;
    }
    std::ranges::copy(both.words_, right);
}

std::vector<std::uint64_t> tree_nodes::root(std::span<const std::uint64_t> identity) const {
    const std::uint64_t leaves = words_[end_word];
    if (leaves == 0) return {identity.begin(), identity.end()};
    const std::uint64_t width = to_bits(tree::padded(from_bits<std::int64_t>(leaves)));

    const std::uint64_t* node = &words_[node_words + (words_[count_word] - 1) * parts_];
    std::vector<std::uint64_t> value(node, node + parts_);
    const std::uint64_t smallest = std::uint64_t{1} << std::countr_zero(leaves);
    for (std::uint64_t size = smallest; size < width; size *= 2) {
        if (size > smallest && (leaves & size) != 0) {
            node -= parts_;
            const std::vector<std::uint64_t> right = std::exchange(value, {node, node + parts_});
            join_(value.data(), right.data());
        } else {
            join_(value.data(), identity.data());
        }
    }
    return value;
}

} // namespace orime::detail

#include "solvers/multigrid/node_window.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace orime::detail {

node_cuts cuts_for_level(const node_cuts& natural, int height) {
    constexpr std::int64_t fewest_rows = 256; // Coarse rows are long, so even these outweigh their messages.
    const std::int64_t ranks = std::ssize(natural) - 1, total = natural.back();
    const std::int64_t leaf = leaf_length(total * height), grain = leaf / std::gcd(leaf, std::int64_t{height});
    const std::int64_t active = std::clamp<std::int64_t>(total * height / fewest_rows, 1, ranks);
    const std::int64_t group = (ranks + active - 1) / active;
    node_cuts cuts;
    for (std::int64_t rank = 0; rank <= ranks; ++rank) {
        const std::int64_t cut = natural[to_bits(std::min(ranks, (rank + group - 1) / group * group))];
        cuts.push_back(cut == total ? total : std::min(total, (cut + grain / 2) / grain * grain));
    }
    return cuts;
}

node_window::node_window(device target, std::shared_ptr<const rank_link> link, node_cuts cuts,
                         std::vector<std::int64_t> ghosts)
    : target_(target), link_(std::move(link)), cuts_(std::move(cuts)), ghosts_(std::move(ghosts)) {
    const std::size_t rank = link_ ? link_->rank : 0;
    own_ = {cuts_[rank], cuts_[rank + 1]};
    below_ = std::ranges::lower_bound(ghosts_, own_.first) - ghosts_.begin();
    if (link_) exchange_ = link_->exchange_for(cuts_, ghosts_);
}

std::int64_t node_window::place_of(std::int64_t node) const {
    if (own_.contains(node)) return node - own_.first + below_;
    return std::ranges::lower_bound(ghosts_, node) - ghosts_.begin() + (node < own_.first ? 0 : own_.size());
}

device_rows node_window::own_rows(int height) const {
    const index_run rows{own_.first * height, own_.last * height};
    return {target_, rows.size(), total() * height, link_ ? link_->share_of(rows, total() * height) : nullptr,
            below_ * height};
}

std::int64_t node_window::sum(std::int64_t own) const {
    if (link_) link_->combine({&own, 1}, combination::sum);
    return own;
}

// The bits of such numbers are in their order.
double node_window::largest(double own) const {
    auto bits = std::bit_cast<std::int64_t>(own);
    if (link_) link_->combine({&bits, 1}, combination::max);
    return std::bit_cast<double>(bits);
}

node_cuts node_window::cuts_of_counts(std::int64_t count) const {
    if (!link_) return {0, count};
    node_cuts cuts(link_->ranks + 1);
    cuts[link_->rank + 1] = count;
    link_->combine(cuts, combination::sum);
    std::partial_sum(cuts.begin(), cuts.end(), cuts.begin());
    return cuts;
}

template <class T>
const array<T>& node_window::fetch(const array<T>& from, std::int64_t first, int width, array<T>& room) const {
    if (!link_) return from; // NOLINT(bugprone-return-const-ref-from-parameter): a temporary has its own overload.
    if (room.size() != size() * width) room = array<T>(size() * width);
    device_rows{target_, own_.size() * width}
        .with("multigrid_own", first * width, below_ * width, from, room)
        .run(unvectorised([](auto k, auto first, auto below, auto from, auto to) { to[below + k] = from[first + k]; }));
    exchange_->fetch(&from, first - below_, &room, width);
    return room;
}

template const array<float>& node_window::fetch(const array<float>&, std::int64_t, int, array<float>&) const;
template const array<double>& node_window::fetch(const array<double>&, std::int64_t, int, array<double>&) const;
template const array<std::int32_t>& node_window::fetch(const array<std::int32_t>&, std::int64_t, int,
                                                       array<std::int32_t>&) const;
template const array<std::int64_t>& node_window::fetch(const array<std::int64_t>&, std::int64_t, int,
                                                       array<std::int64_t>&) const;

} // namespace orime::detail

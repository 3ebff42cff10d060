// The nodes of a level that one rank holds: a run of its own, with copies of other ranks' before and after it.
//
// They keep the order of their global numbers, and a matrix has empty rows for those ghosts. So the kernels of one
// device serve unchanged, and every sum has its terms in the same order. A process alone holds all nodes, and for it
// nothing here costs anything.
#pragma once

#include "solvers/multigrid/rank_link.hpp"
#include "solvers/sparse/rows.hpp"

namespace orime::detail {

/// Each rank's run starts at one of these, and the last is the number of all.
using node_cuts = std::vector<std::int64_t>;

/// Moves the cuts to where a level of nodes with `height` rows can have them: between the leaves of a reduction. A
/// small level is gathered onto fewer ranks, and one that is inverted always onto the first.
[[nodiscard]] node_cuts cuts_for_level(const node_cuts& natural, int height);

class node_window {
public:
    node_window() = default;
    /// It is collective, and `ghosts` ascend. Without a `link`, there is one run and no ghost.
    node_window(device target, std::shared_ptr<const rank_link> link, node_cuts cuts, std::vector<std::int64_t> ghosts);

    /// Returns a window of other nodes, or other ghosts, on the same ranks.
    [[nodiscard]] node_window with(node_cuts cuts, std::vector<std::int64_t> ghosts = {}) const {
        return {target_, link_, std::move(cuts), std::move(ghosts)};
    }

    [[nodiscard]] bool is_shared() const { return link_ != nullptr; }
    [[nodiscard]] const rank_link& link() const { return *link_; }
    [[nodiscard]] const node_cuts& cuts() const { return cuts_; }
    [[nodiscard]] std::int64_t total() const { return cuts_.back(); }
    [[nodiscard]] index_run own() const { return own_; }
    /// Returns the place of the first own node.
    [[nodiscard]] std::int64_t below() const { return below_; }
    [[nodiscard]] std::int64_t size() const { return own_.size() + std::ssize(ghosts_); }
    [[nodiscard]] std::int64_t place_of(std::int64_t node) const;
    /// Its kernels get the places of the own rows, and its reductions cover all ranks.
    [[nodiscard]] device_rows own_rows(int height) const;

    // The rest is collective.
    [[nodiscard]] std::int64_t sum(std::int64_t own) const;
    /// No rank's number may be negative.
    [[nodiscard]] double largest(double own) const;
    [[nodiscard]] bool any(bool own) const { return sum(own ? 1 : 0) > 0; }
    /// Returns the cuts that give each rank its `count`.
    [[nodiscard]] node_cuts cuts_of_counts(std::int64_t count) const;

    template <class T>
    void refresh(array<T>& values, int width = 1) const {
        if (exchange_) exchange_->fetch(&values, 0, &values, width);
    }
    template <class T>
    void send_back(array<T>& values, int width) const {
        if (exchange_) exchange_->send_back(&values, width);
    }
    /// Gives the values of all this window's nodes, from an array that has the own ones from the place `first` on.
    /// That is `from` itself if the process is alone, and otherwise `room`.
    template <class T>
    const array<T>& fetch(const array<T>& from, std::int64_t first, int width, array<T>& room) const;
    template <class T>
    [[nodiscard]] array<T> fetch(array<T>&& from, std::int64_t first, int width) const {
        array<T> room;
        fetch(from, first, width, room);
        return std::move(is_shared() ? room : from);
    }

private:
    device target_;
    std::shared_ptr<const rank_link> link_;
    node_cuts cuts_{0, 0};
    std::vector<std::int64_t> ghosts_;
    index_run own_;
    std::int64_t below_ = 0;
    std::shared_ptr<ghost_exchange> exchange_;
};

} // namespace orime::detail

// Tracks which iteration, worker and lane is running. The interpreter takes them in turn, and a logical clock tells
// whether a device could have run an earlier access at the same time as the present one.
#pragma once

#include "core/runtime/bind/binding.hpp"

namespace orime::detail::check {

/// A moment grows with time. The value 0 means never.
using moment = std::uint64_t;

class actors {
public:
    explicit actors(const bound_loop& loop);

    [[nodiscard]] moment now() const { return tick_ << actor_bits | actor_; }
    /// Returns whether the earlier access could be concurrent. With `in_shared`, those of other gangs never are.
    [[nodiscard]] bool overlaps(moment earlier, bool in_shared) const {
        for (int level = in_shared || is_sequential_ ? 1 : 0; level <= depth_; ++level)
            if (levels_[level].began <= earlier && earlier < levels_[level].turn_began) return true;
        return false;
    }

    void begin_item();
    /// Starts a section in which workers or lanes run concurrently. They take their turns, and join() is their barrier.
    void fork();
    void begin_worker(std::int64_t row) { begin_turn(1 + max_gang_lanes + to_bits(row)); }
    void begin_lane(std::int64_t position) { begin_turn(1 + to_bits(position)); }
    void join();

    /// Returns the loop's indices for the item at `position`.
    [[nodiscard]] std::array<std::int64_t, max_loop_rank> indices_of(std::int64_t position) const;
    /// Returns text such as "iteration (2, 7)" or "lane 3 of gang 5".
    [[nodiscard]] std::string describe(moment when) const;

private:
    static constexpr int actor_bits = 12;
    static_assert(2 * max_gang_lanes < 1 << actor_bits);

    struct level {
        moment began = 1;
        moment turn_began = 0;
        std::uint64_t outer_actor = 0;
    };

    void begin_turn(std::uint64_t actor);

    const bound_loop& loop_;
    bool is_sequential_;
    std::uint64_t tick_ = 0;
    std::uint64_t actor_ = 0; ///< It is 0 for a whole iteration. The lanes follow, and then the workers.
    level levels_[3];
    int depth_ = 0;
    std::vector<moment> gang_starts_; ///< Without gangs, each iteration takes one tick.
};

/// Records the accesses to one place that a later access could race with.
struct history {
    moment written;
    moment read;
    moment updated; ///< This is the time of an atomic.
};

enum class access_kind { read, write, update };

struct earlier_access {
    moment when = 0; ///< It is 0 if there is no race.
    access_kind kind = access_kind::read;
};

/// Notes an access, and returns an earlier one that it races with. Of two reads, it keeps the earlier while others may
/// still overlap that: one read is then enough for nested parallel loops (Feng and Leiserson, 1997).
inline earlier_access find_race(history& past, access_kind kind, const actors& clock, bool in_shared) {
    const bool read_overlaps = clock.overlaps(past.read, in_shared);
    const bool update_overlaps = clock.overlaps(past.updated, in_shared);
    if (clock.overlaps(past.written, in_shared)) return {past.written, access_kind::write};
    if (read_overlaps && kind != access_kind::read) return {past.read, access_kind::read};
    if (update_overlaps && kind != access_kind::update) return {past.updated, access_kind::update};
    if (kind == access_kind::write) past.written = clock.now();
    if (kind == access_kind::read && !read_overlaps) past.read = clock.now();
    if (kind == access_kind::update && !update_overlaps) past.updated = clock.now();
    return {};
}

} // namespace orime::detail::check

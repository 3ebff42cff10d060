// Holds a set of byte offsets into one range of memory.
#pragma once

#include "core/runtime/regions/host_baseline.hpp"

#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>

namespace orime::detail {

class byte_set {
public:
    byte_set() = default;
    explicit byte_set(byte_run only) { add(only); }

    [[nodiscard]] bool empty() const { return runs_.empty(); }
    [[nodiscard]] bool meets(byte_run part) const { return !empty() && boost::icl::intersects(runs_, of(part)); }
    [[nodiscard]] bool covers(byte_run part) const { return boost::icl::contains(runs_, of(part)); }

    void add(byte_run part) { runs_.add(of(part)); }
    void remove(byte_run part) { runs_.subtract(of(part)); }

    /// Returns the set's runs, clipped to `part`, in ascending order.
    [[nodiscard]] std::vector<byte_run> within(byte_run part) const {
        std::vector<byte_run> found;
        if (part.size() == 0) return found;
        for (auto [next, end] = runs_.equal_range(of(part)); next != end; ++next)
            found.push_back({std::max(next->lower(), part.first), std::min(next->upper(), part.last)});
        return found;
    }
    /// Returns the runs of `part` that are not in the set.
    [[nodiscard]] std::vector<byte_run> gaps_in(byte_run part) const {
        byte_set rest(part);
        for (const byte_run own : within(part)) rest.remove(own);
        return rest.within(part);
    }

private:
    using interval = boost::icl::right_open_interval<std::size_t>;
    static interval of(byte_run part) { return {part.first, part.last}; }

    boost::icl::interval_set<std::size_t, std::less, interval> runs_;
};

} // namespace orime::detail

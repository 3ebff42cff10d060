// Decides on the device when a run ends: at its target, or at a breakdown. It also notes the residual's minima,
// to which a solve that fails can return.
#pragma once

#include <orime/csr.hpp>
#include <orime/math.hpp>
#include <orime/scalar.hpp>

#include <limits>

namespace orime::detail {

/// CG has broken down unless p . A p has the sign of A.
template <real T>
struct stopping_test {
    bool is_negative_definite = false; ///< alpha is then negative, and all else is as for -A.
    scalar<T> min_rr;                  ///< The smallest rr of this run.
    /// The smallest rr after which the residual rose tenfold, or infinity. A vast rise means that x has drifted along
    /// the null space, and that the recurrence is no longer true: the value is then negated, and stays.
    scalar<T> rr_before_rise;
    scalar<T> target_rr;
    scalar<bool> done;
    scalar<bool> has_broken_down; ///< BiCGStab or a preconditioner has failed, whatever A is like.

    void reset(const scalar<T>& rr) {
        min_rr = rr;
        rr_before_rise = std::numeric_limits<T>::infinity();
        done = has_broken_down = false;
    }

    /// Gives zero at a breakdown, which leaves the iterate as it is.
    [[nodiscard]] scalar<T> divide_unless_breakdown(const scalar<T>& rz, const scalar<T>& pq) const {
        return call_on_device<guarded_quotient>(is_negative_definite, pq, rz);
    }

    void update(const scalar<T>& rr, const scalar<T>& pq) {
        const T vast_rise = 1 / sqrt(std::numeric_limits<T>::epsilon());
        rr_before_rise = call_on_device<next_rr_before_rise>(vast_rise, rr, min_rr, rr_before_rise);
        min_rr = min(min_rr, rr);
        done = call_on_device<ends_run>(is_negative_definite, pq, rr, target_rr);
    }

private:
    // Each of these three is one operation on the device, where the operators of scalars would make several.
    struct guarded_quotient {
        auto operator()(const auto& is_negative, const auto& pq, const auto& rz) const {
            return select(select(is_negative, -pq, pq) > T{0}, rz / pq, T{0});
        }
    };
    struct ends_run {
        auto operator()(const auto& is_negative, const auto& pq, const auto& rr, const auto& target) const {
            return select(select(is_negative, -pq, pq) > T{0}, !(rr > target), true);
        }
    };
    struct next_rr_before_rise {
        auto operator()(const auto& vast_rise, const auto& rr, const auto& least, const auto& earlier) const {
            const auto latest = select(rr > least * vast_rise, -least, select(rr > least * 100, least, earlier));
            return select(earlier < T{0}, earlier, latest);
        }
    };
};

} // namespace orime::detail

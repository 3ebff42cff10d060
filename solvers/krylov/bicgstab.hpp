// Van der Vorst's BiCGStab, preconditioned on the right, so that r is the residual of the user's system. Its inner
// products are weighted by 1 / |diagonal|, which keeps huge rows from steering it, as they cannot steer CG.
#pragma once

#include "solvers/krylov/krylov_state.hpp"

#include <orime/random.hpp>

namespace orime::detail {

template <real T>
class bicgstab {
public:
    /// Unless `uses_diagonal`, it ignores the weights of `m`.
    bicgstab(const krylov_operators<T>& a, const scaled_jacobi<T, const array<T>&>& m, bool uses_diagonal,
             krylov_state<T>& state)
        : a_(a), m_(m), uses_diagonal_(uses_diagonal), s_(state) {}

    krylov_graphs record_graphs() {
        return {record([&] { start(); }), record([&] { iterate(); })};
    }

private:
    static auto divided(const auto& uses_diagonal, const auto& m, const auto& i, const auto& r) {
        return r * m.inverse_scale * select(uses_diagonal, m.weights[i], m.inverse_scale);
    }
    static auto weighted(const auto& uses_diagonal, const auto& m, const auto& i, const auto& r) {
        return r * m.inverse_scale * select(uses_diagonal, abs(m.weights[i]), m.inverse_scale);
    }

    auto each_row(std::string_view label) const { return a_.rows.with(label, uses_diagonal_, m_); }

    /// The shadow residual is r at first. That often has structure which causes a breakdown, and then it is random.
    void start() {
        std::tie(s_.rr, size_, rho_) =
            each_row("bicgstab_restart")
                .with(s_.breakdowns, a_.rows.first(), s_.r, s_.shadow, s_.p, s_.v, s_.d)
                .sum(unvectorised([](auto i, auto on, auto m, auto breakdowns, auto first, auto r, auto shadow, auto p,
                                     auto v, auto d) {
                    const auto own = weighted(on, m, i, r[i]);
                    shadow[i] = own;
                    when(breakdowns > 0, [&] {
                        shadow[i] =
                            cast<T>(uniform<float>(breakdowns, first + i, 0) - 0.5F) * sqrt(weighted(on, m, i, T{1}));
                    });
                    p[i] = T{0};
                    v[i] = T{0};
                    d[i] = T{0};
                    return std::make_tuple(scaled_square(m, r[i]), r[i] * own, r[i] * shadow[i]);
                }));
        s_.alpha = beta_ = omega_ = T{0};
        s_.pq = s_.rz = T{1};
        s_.stop.reset(s_.rr);
    }

    void iterate() {
        array<T>&v = s_.v, &t = s_.q;

        // p = r + beta (p - omega v),  z = M^-1 p,  v = A z,  alpha = rho / (shadow . v)
        each_row("bicgstab_direction")
            .with(beta_, omega_, s_.r, v, s_.p, s_.z)
            .run([](auto i, auto on, auto m, auto beta, auto omega, auto r, auto v, auto p, auto z) {
                const auto new_p = r[i] + beta * (p[i] - omega * v[i]);
                z[i] = divided(on, m, i, new_p);
                p[i] = new_p;
            });
        precondition_and_multiply(s_.p, v);
        const scalar<T> alpha = call_on_device<quotient_or_zero>(rho_, dot(a_.rows, s_.shadow, v));

        // d = d + alpha z,  r = r - alpha v,  z = M^-1 r,  t = A z
        each_row("bicgstab_half_step")
            .with(alpha, v, s_.r, s_.z, s_.d)
            .run([](auto i, auto on, auto m, auto alpha, auto v, auto r, auto z, auto d) {
                const auto new_r = r[i] - alpha * v[i];
                const auto new_z = divided(on, m, i, new_r);
                d[i] += alpha * z[i];
                r[i] = new_r;
                z[i] = new_z;
            });
        precondition_and_multiply(s_.r, t);
        const auto [tr, tt, half_size] =
            each_row("bicgstab_angle").with(t, s_.r).sum([](auto i, auto on, auto m, auto t, auto r) {
                const auto own = weighted(on, m, i, t[i]);
                return std::make_tuple(own * r[i], own * t[i], weighted(on, m, i, r[i]) * r[i]);
            });
        omega_ = call_on_device<stabilising_step>(tr, tt, half_size);

        // d = d + omega z,  r = r - omega t,  beta = (shadow . r) / rho * alpha / omega
        const auto [rr, size, rho] =
            each_row("bicgstab_step")
                .with(omega_, s_.shadow, s_.z, t, s_.r, s_.d)
                .sum([](auto i, auto on, auto m, auto omega, auto shadow, auto z, auto t, auto r, auto d) {
                    const auto new_r = r[i] - omega * t[i];
                    auto sums =
                        std::make_tuple(scaled_square(m, new_r), weighted(on, m, i, new_r) * new_r, shadow[i] * new_r);
                    d[i] += omega * z[i];
                    r[i] = new_r;
                    return sums;
                });
        beta_ = call_on_device<quotient_or_zero>(rho / rho_ * alpha, omega_);
        rho_ = rho;
        size_ = size;
        s_.rr = rr;
        s_.stop.update(rr, s_.pq);
        s_.stop.has_broken_down = call_on_device<is_lost>(beta_, rr, s_.stop.min_rr, s_.stop.target_rr);
        s_.stop.done = s_.stop.done || s_.stop.has_broken_down;
    }

    /// The loop before has set z for a diagonal preconditioner.
    void precondition_and_multiply(const array<T>& from, array<T>& to) {
        if (a_.precondition) a_.precondition(from, size_, s_.z);
        a_.multiply(s_.z, to, unused_);
    }

    struct quotient_or_zero {
        auto operator()(const auto& a, const auto& b) const { return select(isfinite(a / b), a / b, T{0}); }
    };
    /// It minimises |r - omega t|, unless t is at right angles to r, since a step of zero ends the recurrence. The
    /// bound is that of Sleijpen and van der Vorst (1995), but their cosine of 0.7 slows convection problems down.
    struct stabilising_step {
        auto operator()(const auto& tr, const auto& tt, const auto& rr) const {
            const T least_cosine{0x1p-10F};
            const auto length = max(abs(tr), least_cosine * sqrt(tt) * sqrt(rr));
            return quotient_or_zero{}(select(tr < T{0}, -length, length), tt);
        }
    };
    /// The recurrence cannot go on, or r has grown until no digit of its least value is left.
    struct is_lost {
        auto operator()(const auto& beta, const auto& rr, const auto& least, const auto& target) const {
            constexpr T epsilon = std::numeric_limits<T>::epsilon();
            return (!(rr <= target)) & ((beta == T{0}) | !(rr * epsilon * epsilon <= least));
        }
    };

    const krylov_operators<T>& a_;
    const scaled_jacobi<T, const array<T>&>& m_;
    bool uses_diagonal_;
    krylov_state<T>& s_;
    scalar<T> beta_, omega_, rho_, size_, unused_; ///< The graphs keep them alive.
};

} // namespace orime::detail

// Preconditioned conjugate gradients.
#pragma once

#include "solvers/krylov/krylov_state.hpp"

namespace orime::detail {

/// `Diagonal` is a scaled_jacobi.
template <real T, class Diagonal>
class conjugate_gradients {
public:
    conjugate_gradients(const krylov_operators<T>& a, const Diagonal& m, krylov_state<T>& cg) : a_(a), m_(m), cg_(cg) {}

    krylov_graphs record_graphs() {
        return {record([&] { start(); }), record([&] { iterate(); })};
    }

private:
    void start() {
        // d = 0,  p = 0,  rr = r . r,  rz = r . z,  where z = M^-1 r
        std::tie(cg_.rr, cg_.rz) =
            a_.rows.with("cg_restart", m_, cg_.r, cg_.p, cg_.d).sum([](auto i, auto m, auto r, auto p, auto d) {
                d[i] = T{0};
                p[i] = T{0};
                return std::make_tuple(scaled_square(m, r[i]), r[i] * precondition(m, i, r[i]));
            });
        cg_.alpha = beta_ = T{0};
        if (a_.precondition) gain_ = T{0};
        cg_.stop.reset(cg_.rr);
    }

    /// The update of d is left to the next iteration, which reads p anyway. With a diagonal M, z is never stored
    /// either, and an iteration moves 12 numbers for each row.
    void iterate() {
        // d = d + alpha p,  p = z + beta p
        a_.precondition ? turn_with_operator() : turn_with_diagonal();

        // q = A p,  alpha = rz / (p . q)
        if (!a_.multiply(cg_.p, cg_.q, cg_.pq)) cg_.pq = dot(a_.rows, cg_.p, cg_.q);
        cg_.alpha = cg_.stop.divide_unless_breakdown(cg_.rz, cg_.pq);

        // r = r - alpha q,  rr = r . r,  new_rz = r . z
        const auto [rr, new_rz] =
            a_.rows.with("cg_step", cg_.alpha, m_, cg_.q, cg_.r).sum([](auto i, auto alpha, auto m, auto q, auto r) {
                const auto new_r = r[i] - alpha * q[i];
                const auto z = precondition(m, i, new_r);
                r[i] = new_r;
                return std::make_tuple(scaled_square(m, new_r), new_r * z);
            });

        // beta = new_rz / rz
        beta_ = new_rz / cg_.rz;
        cg_.rr = rr;
        cg_.rz = new_rz;
        cg_.stop.update(rr, cg_.pq);
    }

    void turn_with_diagonal() {
        a_.rows.with("cg_direction", cg_.alpha, beta_, m_, cg_.r, cg_.p, cg_.d)
            .run([](auto i, auto alpha, auto beta, auto m, auto r, auto p, auto d) {
                const auto old_p = p[i]; // NOLINT(performance-unnecessary-copy-initialization): the copy saves a load.
                const auto z = precondition(m, i, r[i]);
                d[i] += alpha * old_p;
                p[i] = z + beta * old_p;
            });
    }

    /// CG does not depend on the length of z. So z gets the gain that gives r . z the diagonal's value, and the scalars
    /// stay in range whatever the size and the sign of M.
    void turn_with_operator() {
        a_.precondition(cg_.r, cg_.rz, cg_.z);
        const scalar<T> gain = cg_.rz / dot(a_.rows, cg_.r, cg_.z);
        cg_.stop.has_broken_down = call_on_device<is_indefinite>(gain, gain_);
        gain_ = select(cg_.stop.has_broken_down, T{0}, gain);
        a_.rows.with("cg_direction", cg_.alpha, beta_, gain_, std::as_const(cg_.z), cg_.p, cg_.d)
            .run([](auto i, auto alpha, auto beta, auto gain, auto z, auto p, auto d) {
                d[i] += alpha * p[i];
                p[i] = select(gain == T{0}, T{0}, gain * z[i] + beta * p[i]); // A direction of zero ends the run.
            });
    }

    struct is_indefinite {
        auto operator()(const auto& gain, const auto& earlier) const {
            return (!isfinite(gain)) | ((gain < T{0}) & (earlier > T{0})) | ((gain > T{0}) & (earlier < T{0}));
        }
    };

    const krylov_operators<T>& a_;
    const Diagonal& m_;
    krylov_state<T>& cg_;
    scalar<T> beta_, gain_; ///< The graphs keep them alive.
};

} // namespace orime::detail

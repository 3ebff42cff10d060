#include "with_orime.hpp"

#include <orime/orime.hpp>

#include <algorithm>

namespace loops {
namespace {

struct stream_arrays {
    orime::device device;
    orime::array<double> a, b, c;
    orime::scalar<double> product;

    stream_arrays(std::int64_t count, const orime::device& where) : device(where), a(count), b(count), c(count) {
        orime::loop(count).on(device).with(a, b).run([](auto i, auto a, auto b) {
            a[i] = orime::cast<double>(first_input(orime::cast<std::uint32_t>(i + 1)));
            b[i] = orime::cast<double>(second_input(orime::cast<std::uint32_t>(i + 1)));
        });
    }

    void launch(stream kernel) {
        const auto each = orime::loop(a.size()).on(device);
        switch (kernel) {
        case stream::copy: return each.with(a, c).run([](auto i, auto a, auto c) { c[i] = a[i]; });
        case stream::scale: return each.with(factor, a, c).run([](auto i, auto s, auto a, auto c) { c[i] = s * a[i]; });
        case stream::add: return each.with(a, b, c).run([](auto i, auto a, auto b, auto c) { c[i] = a[i] + b[i]; });
        case stream::triad:
            return each.with(factor, a, b, c).run([](auto i, auto s, auto a, auto b, auto c) {
                c[i] = a[i] + s * b[i];
            });
        case stream::dot: product = each.with(a, b).sum([](auto i, auto a, auto b) { return a[i] * b[i]; });
        }
    }

    [[nodiscard]] double weighted_sum() const {
        return orime::loop(c.size())
            .on(device)
            .with(c)
            .sum([](auto i, auto c) { return c[i] * orime::cast<double>(weight_at(i)); })
            .get();
    }
};

class jacobi_solver {
public:
    explicit jacobi_solver(const orime::device& device) {
        const auto inside = orime::range(1, jacobi::side - 1);
        sweep_ = orime::record([&] {
            done_ = orime::loop(inside, inside).on(device).with(u_, next_).max(relax) < jacobi::tolerance;
            orime::swap(u_, next_);
        });
    }

    void solve() {
        std::ranges::copy(first_, u_.write().begin());
        done_ = false;
        sweeps_ = sweep_.run_until(done_, jacobi::most_sweeps).iterations;
    }

    [[nodiscard]] fingerprint outcome() const { return jacobi::outcome(u_.read().data(), sweeps_); }

private:
    using grid = orime::array<double, orime::automatic, 2>;

    static constexpr auto relax = [](auto i, auto j, auto u, auto next) {
        const auto mean = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
        next(i, j) = mean;
        return orime::abs(mean - u(i, j));
    };

    std::vector<double> first_ = jacobi::first_grid();
    grid u_{orime::shaped(first_, jacobi::side, jacobi::side)};
    grid next_{u_};
    orime::scalar<bool> done_ = false;
    orime::graph sweep_;
    std::int64_t sweeps_ = 0;
};

} // namespace

contender orime_stream(stream kernel, std::int64_t count, const orime::device& device) {
    const auto arrays = std::make_shared<stream_arrays>(count, device);
    return {repeated([=] { arrays->launch(kernel); }, orime::wait),
            [=] { return fingerprint_of_sum(kernel == stream::dot ? arrays->product.get() : arrays->weighted_sum()); }};
}

contender orime_jacobi(const orime::device& device) {
    const auto solver = std::make_shared<jacobi_solver>(device);
    return {repeated([=] { solver->solve(); }), [=] { return solver->outcome(); }};
}

} // namespace loops

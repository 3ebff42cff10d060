// The problem of Ryutaro Himeno's benchmark: Jacobi sweeps with a 19-point stencil on a Poisson equation.
#pragma once

#include <orime/orime.hpp>

#include <algorithm>
#include <optional>

namespace himeno {

struct grid {
    std::int64_t ni, nj, nk;

    [[nodiscard]] std::int64_t points() const { return ni * nj * nk; }
    [[nodiscard]] double flops_per_sweep() const { return 34.0 * static_cast<double>((ni - 2) * (nj - 2) * (nk - 2)); }
    [[nodiscard]] float first_pressure(std::int64_t i) const {
        return static_cast<float>(i * i) / static_cast<float>((ni - 1) * (ni - 1));
    }
};

inline std::optional<grid> grid_called(std::string_view name) {
    for (std::int64_t side = 32; const char* known : {"XS", "S", "M", "L", "XL"}) {
        if (name == known) return grid{side, side, 2 * side};
        side *= 2;
    }
    return std::nullopt;
}

inline constexpr float omega = 0.8F;

/// Relaxes one point, and returns the square of its change. `fields` is a problem, on one device or on several.
float relax(auto& fields, int i, int j, int k) {
    const auto &a = fields.a, &b = fields.b, &c = fields.c;
    const auto &source = fields.source, &inside = fields.inside, &p = fields.p;
    const float sum =
        a(0, i, j, k) * p(i + 1, j, k) + a(1, i, j, k) * p(i, j + 1, k) + a(2, i, j, k) * p(i, j, k + 1) +
        b(0, i, j, k) * (p(i + 1, j + 1, k) - p(i + 1, j - 1, k) - p(i - 1, j + 1, k) + p(i - 1, j - 1, k)) +
        b(1, i, j, k) * (p(i, j + 1, k + 1) - p(i, j - 1, k + 1) - p(i, j + 1, k - 1) + p(i, j - 1, k - 1)) +
        b(2, i, j, k) * (p(i + 1, j, k + 1) - p(i - 1, j, k + 1) - p(i + 1, j, k - 1) + p(i - 1, j, k - 1)) +
        c(0, i, j, k) * p(i - 1, j, k) + c(1, i, j, k) * p(i, j - 1, k) + c(2, i, j, k) * p(i, j, k - 1) +
        source(i, j, k);
    const float change = (sum * a(3, i, j, k) - p(i, j, k)) * inside(i, j, k);
    fields.next(i, j, k) = p(i, j, k) + omega * change;
    return change * change;
}

/// Layout is that of the four-dimensional coefficient arrays. Nothing else here depends on it.
template <class Layout>
struct problem {
    using coefficients = orime::array<float, Layout, 4>;
    using field = orime::array<float, orime::automatic, 3>;

    explicit problem(grid size)
        : size(size), a(orime::shape(4, size.ni, size.nj, size.nk)), b(orime::shape(3, size.ni, size.nj, size.nk)),
          c(b), source(orime::shape(size.ni, size.nj, size.nk)), inside(source), p(source) {
        std::ranges::fill(a.write(), 1.0F);
        std::ranges::fill(a.write().last(static_cast<std::size_t>(size.points())), 1.0F / 6);
        std::ranges::fill(c.write(), 1.0F);
        std::ranges::fill(inside.write(), 1.0F);
        auto plane = p.write().begin();
        for (std::int64_t i = 0; i < size.ni; ++i)
            plane = std::fill_n(plane, size.nj * size.nk, size.first_pressure(i));
        next = p;
    }

    /// Gives the sum of the squared changes.
    orime::scalar<float> sweep(const orime::device& device) {
        using orime::range;
        const auto residual = orime::loop(range(1, size.ni - 1), range(1, size.nj - 1), range(1, size.nk - 1))
                                  .named("himeno")
                                  .on(device)
                                  .sum([this](int i, int j, int k) { return relax(*this, i, j, k); });
        orime::swap(p, next);
        return residual;
    }

    grid size;
    coefficients a, b, c;
    field source, inside, p, next;
};

} // namespace himeno

#include "solvers/cg/preconditioner.hpp"

#include "solvers/cg/scaling.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

namespace {

template <real T>
void refuse_faulty_entry(std::span<const T> diagonal, std::int64_t row, bool jacobi) {
    for (const T given : diagonal) {
        const auto entry = cast<double>(given);
        ++row;
        if (!std::isfinite(entry))
            throw input_error(fmt::format("the diagonal has {} in row {}, counting from 1", entry, row));
        if (entry == 0 && jacobi)
            throw input_error(fmt::format("the diagonal is zero in row {}, counting from 1, so Jacobi cannot divide by "
                                          "it; such a matrix is not positive definite",
                                          row));
    }
}

} // namespace

template <real T>
conditioning<T> condition_by_diagonal(const array<T>& diagonal, const device_rows& rows, preconditioner kind) {
    using limits = std::numeric_limits<T>;
    const bool jacobi = kind == preconditioner::jacobi;
    const auto [lowest, smallest, minus_largest] = rows.with("cg_diagonal", diagonal).min([](auto i, auto diagonal) {
        const auto entry = select(isfinite(diagonal[i]), diagonal[i], T{0});
        return std::make_tuple(entry, select(entry == T{0}, limits::max(), abs(entry)), -abs(entry));
    });
    conditioning<T> found{.may_be_definite = lowest.get() > T{0}};
    if (!found.may_be_definite) rows.agree([&] { refuse_faulty_entry(diagonal.read(), rows.first(), jacobi); });
    found.root_exponent = root_exponent(cast<double>(std::min(smallest.get(), limits::max())),
                                        cast<double>(std::max(-minus_largest.get(), limits::denorm_min())));
    if (!jacobi) return found;

    found.jacobi_weights = array<T>(rows.count);
    rows.with("cg_jacobi", two_to_the<T>(found.root_exponent), diagonal, found.jacobi_weights)
        .run([](auto i, auto root, auto diagonal, auto weights) { weights[i] = root / diagonal[i]; });
    return found;
}

template <real T>
conditioning<T> condition_by_probe(const product<T>& multiply, const device_rows& rows) {
    array<T> x(rows.count);
    array<T> y(rows.count);
    // Irregular, because a constant vector is nearly in the null space of many operators.
    rows.with("cg_probe", rows.first(), x).run([](auto i, auto first, auto x) {
        x[i] = cast<T>(((first + i) * 40503 + 1) % 65537 - 32768) / 65536;
    });
    scalar<T> unused;
    multiply(x, y, unused);
    const auto size =
        cast<double>(std::clamp(rows.with("cg_probe", y).max([](auto i, auto y) { return abs(y[i]); }).get(),
                                std::numeric_limits<T>::denorm_min(), std::numeric_limits<T>::max()));
    return {root_exponent(size, size)};
}

template conditioning<float> condition_by_diagonal(const array<float>&, const device_rows&, preconditioner);
template conditioning<double> condition_by_diagonal(const array<double>&, const device_rows&, preconditioner);
template conditioning<double_float> condition_by_diagonal(const array<double_float>&, const device_rows&,
                                                          preconditioner);
template conditioning<float> condition_by_probe(const product<float>&, const device_rows&);
template conditioning<double> condition_by_probe(const product<double>&, const device_rows&);
template conditioning<double_float> condition_by_probe(const product<double_float>&, const device_rows&);

} // namespace orime::detail

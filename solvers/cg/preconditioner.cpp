#include "solvers/cg/preconditioner.hpp"

#include "solvers/cg/scaling.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

template <real T>
conditioning<T> condition_by_diagonal(std::span<const T> diagonal, const cg_setup& setup) {
    const bool jacobi = setup.preconditioner == preconditioner::jacobi;
    conditioning<T> found;
    auto smallest = cast<double>(std::numeric_limits<T>::max());
    auto largest = cast<double>(std::numeric_limits<T>::denorm_min());
    for (std::size_t row = 0; row < diagonal.size(); ++row) {
        const auto entry = cast<double>(diagonal[row]);
        if (!std::isfinite(entry))
            throw input_error(fmt::format("the diagonal has {} in row {}, counting from 1", entry, row + 1));
        if (entry == 0 && jacobi)
            throw input_error(fmt::format("the diagonal is zero in row {}, counting from 1, so Jacobi cannot divide by "
                                          "it; such a matrix is not positive definite",
                                          row + 1));
        found.may_be_definite &= entry > 0;
        if (entry != 0) smallest = std::min(smallest, std::abs(entry));
        largest = std::max(largest, std::abs(entry));
    }
    found.root_exponent = root_exponent(smallest, largest);
    if (!jacobi) return found;

    found.jacobi_weights = array<T>(diagonal.size());
    device_rows{setup.device, std::ssize(diagonal)}
        .with("cg_jacobi", two_to_the<T>(found.root_exponent), diagonal, found.jacobi_weights)
        .run([](auto i, auto root, auto diagonal, auto weights) { weights[i] = root / diagonal[i]; });
    return found;
}

template <real T>
conditioning<T> condition_by_probe(const product<T>& multiply, const device_rows& rows) {
    array<T> x(rows.count);
    array<T> y(rows.count);
    // Irregular, because a constant vector is nearly in the null space of many operators.
    rows.with("cg_probe", x).run([](auto i, auto x) { x[i] = cast<T>((i * 40503 + 1) % 65537 - 32768) / 65536; });
    multiply(x, y);
    const auto size =
        cast<double>(std::clamp(rows.with("cg_probe", y).max([](auto i, auto y) { return abs(y[i]); }).get(),
                                std::numeric_limits<T>::denorm_min(), std::numeric_limits<T>::max()));
    return {root_exponent(size, size)};
}

template conditioning<float> condition_by_diagonal(std::span<const float>, const cg_setup&);
template conditioning<double> condition_by_diagonal(std::span<const double>, const cg_setup&);
template conditioning<double_float> condition_by_diagonal(std::span<const double_float>, const cg_setup&);
template conditioning<float> condition_by_probe(const product<float>&, const device_rows&);
template conditioning<double> condition_by_probe(const product<double>&, const device_rows&);
template conditioning<double_float> condition_by_probe(const product<double_float>&, const device_rows&);

} // namespace orime::detail

#include "solvers/multigrid/near_null.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace orime::detail {
namespace {

/// Gives the one remainder of the rows in which the vector is not zero, or `size` if there are none or several.
std::size_t only_unknown(std::span<const double> vector, std::size_t size) {
    std::size_t found = size;
    for (std::size_t row = 0; row < vector.size(); ++row) {
        if (vector[row] == 0) continue;
        if (found != size && found != row % size) return size;
        found = row % size;
    }
    return found;
}

} // namespace

void check_near_null(const near_null_vectors& vectors, std::int64_t rows) {
    if (vectors.size() > most_near_null_vectors)
        throw input_error(
            fmt::format("there are {} near-null vectors, and the limit is {}", vectors.size(), most_near_null_vectors));
    for (std::size_t k = 0; k < vectors.size(); ++k) {
        if (std::ssize(vectors[k]) != rows)
            throw input_error(
                fmt::format("the matrix has {} rows, but near-null vector {} has {}", rows, k + 1, vectors[k].size()));
        const auto wrong = std::ranges::find_if(vectors[k], [](double entry) { return !std::isfinite(entry); });
        if (wrong != vectors[k].end())
            throw input_error(fmt::format("near-null vector {} has {} in row {}, counting from 1", k + 1, *wrong,
                                          wrong - vectors[k].begin() + 1));
    }
}

int unknowns_per_node(const near_null_vectors& vectors) {
    for (std::size_t size = vectors.size(); size > 1; --size) {
        if (vectors.front().size() % size != 0) continue;
        std::set<std::size_t> moved{size};
        for (const std::vector<double>& vector : vectors) moved.insert(only_unknown(vector, size));
        if (moved.size() == size + 1) return static_cast<int>(size);
    }
    return 1;
}

template <std::floating_point Real>
array<Real> interleave(const near_null_vectors& vectors, const device_rows& rows) {
    array<Real> all(rows.count * std::max<std::int64_t>(std::ssize(vectors), 1));
    if (vectors.empty()) {
        rows.with("multigrid_ones", all).run(unvectorised([](auto i, auto ones) { ones[i] = 1; }));
        return all;
    }
    const std::span<Real> numbers = all.write();
    for (std::size_t k = 0; k < vectors.size(); ++k) {
        double largest = std::numeric_limits<double>::min(); // Dividing by it keeps the squares within range.
        for (const double entry : vectors[k]) largest = std::max(largest, std::abs(entry));
        for (std::size_t row = 0; row < vectors[k].size(); ++row)
            numbers[row * vectors.size() + k] = static_cast<Real>(vectors[k][row] / largest);
    }
    return all;
}

template array<float> interleave(const near_null_vectors&, const device_rows&);
template array<double> interleave(const near_null_vectors&, const device_rows&);

} // namespace orime::detail

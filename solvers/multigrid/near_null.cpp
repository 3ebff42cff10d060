#include "solvers/multigrid/near_null.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace orime::detail {
namespace {

/// Gives a bit for each remainder of the rows in which the vector is not zero. It stops at the second.
std::int64_t moved_unknowns(std::span<const double> vector, std::span<const std::int64_t> numbers, std::size_t size) {
    std::uint32_t found = 0;
    for (std::size_t k = 0; k < vector.size() && (found & (found - 1)) == 0; ++k)
        if (vector[k] != 0) found |= 1U << (numbers.empty() ? k : to_bits(numbers[k])) % size;
    return found;
}

} // namespace

void check_near_null(const near_null_vectors& vectors, index_run rows) {
    if (vectors.size() > most_near_null_vectors)
        throw input_error(
            fmt::format("there are {} near-null vectors, and the limit is {}", vectors.size(), most_near_null_vectors));
    for (std::size_t k = 0; k < vectors.size(); ++k) {
        if (std::ssize(vectors[k]) != rows.size())
            throw input_error(fmt::format("the matrix has {} rows, but near-null vector {} has {}", rows.size(), k + 1,
                                          vectors[k].size()));
        const auto wrong = std::ranges::find_if(vectors[k], [](double entry) { return !std::isfinite(entry); });
        if (wrong != vectors[k].end())
            throw input_error(fmt::format("near-null vector {} has {} in row {}, counting from 1", k + 1, *wrong,
                                          rows.first + (wrong - vectors[k].begin()) + 1));
    }
}

int unknowns_per_node(const near_null_vectors& vectors, std::int64_t total, std::span<const std::int64_t> numbers,
                      const rank_link* link) {
    for (std::size_t size = vectors.size(); size > 1; --size) {
        if (to_bits(total) % size != 0) continue;
        std::vector<std::int64_t> moved;
        for (const std::vector<double>& vector : vectors) moved.push_back(moved_unknowns(vector, numbers, size));
        if (link != nullptr) link->combine(moved, combination::bit_or);
        std::uint64_t alone = 0;
        for (const std::int64_t bits : moved) alone |= std::has_single_bit(to_bits(bits)) ? to_bits(bits) : 0;
        if (to_bits(std::popcount(alone)) == size) return static_cast<int>(size);
    }
    return 1;
}

template <std::floating_point Real>
array<Real> interleave(const near_null_vectors& vectors, const node_window& nodes, int size) {
    const device_rows rows{nodes.own_rows(size).device, nodes.size() * size};
    array<Real> all(rows.count * std::max<std::int64_t>(std::ssize(vectors), 1));
    if (vectors.empty()) {
        rows.with("multigrid_ones", all).run(unvectorised([](auto i, auto ones) { ones[i] = 1; }));
        return all;
    }
    const std::span<Real> numbers = all.write().subspan(to_bits(nodes.below() * size) * vectors.size());
    for (std::size_t k = 0; k < vectors.size(); ++k) {
        double largest = std::numeric_limits<double>::min(); // Dividing by it keeps the squares within range.
        for (const double entry : vectors[k]) largest = std::max(largest, std::abs(entry));
        largest = nodes.largest(largest);
        for (std::size_t row = 0; row < vectors[k].size(); ++row)
            numbers[row * vectors.size() + k] = static_cast<Real>(vectors[k][row] / largest);
    }
    return all;
}

template array<float> interleave(const near_null_vectors&, const node_window&, int);
template array<double> interleave(const near_null_vectors&, const node_window&, int);

} // namespace orime::detail

// Test systems, and plain serial arithmetic to judge solutions by.
#pragma once

#include <orime/cg.hpp>

#include <cmath>
#include <map>
#include <random>
#include <vector>

namespace cg_test {

template <class T>
struct matrix {
    std::vector<int> start{0};
    std::vector<int> column;
    std::vector<T> value;

    [[nodiscard]] std::size_t rows() const { return start.size() - 1; }
    [[nodiscard]] orime::csr_view<T> view() const { return {start, column, value}; }

    void add_row(const std::map<int, T>& entries) {
        for (const auto& [where, entry] : entries) {
            column.push_back(where);
            value.push_back(entry);
        }
        start.push_back(static_cast<int>(column.size()));
    }

    template <class Sum = T>
    [[nodiscard]] std::vector<Sum> times(const std::vector<T>& x) const {
        std::vector<Sum> y(rows());
        for (std::size_t i = 0; i < rows(); ++i)
            for (auto k = static_cast<std::size_t>(start[i]); k < static_cast<std::size_t>(start[i + 1]); ++k)
                y[i] += Sum{value[k]} * x[static_cast<std::size_t>(column[k])];
        return y;
    }

    /// In long double, whose range holds every square.
    [[nodiscard]] double relative_residual(const std::vector<T>& b, const std::vector<T>& x) const {
        const std::vector<long double> y = times<long double>(x);
        long double rr = 0;
        long double bb = 0;
        for (std::size_t i = 0; i < rows(); ++i) {
            rr += (b[i] - y[i]) * (b[i] - y[i]);
            bb += static_cast<long double>(b[i]) * b[i];
        }
        return static_cast<double>(std::sqrt(rr / bb));
    }
};

template <class T = double>
matrix<T> dense(const std::vector<std::vector<T>>& rows) {
    matrix<T> result;
    for (const std::vector<T>& row : rows) {
        std::map<int, T> entries;
        for (const T entry : row) entries.emplace(static_cast<int>(entries.size()), entry);
        result.add_row(entries);
    }
    return result;
}

/// A weighted graph's Laplacian plus a small diagonal. Row 0 is linked to the first `hub` rows.
template <class T = double>
matrix<T> random_definite(int rows, int hub = 0) {
    std::mt19937 random(static_cast<unsigned>(rows));
    std::vector<std::map<int, T>> entries(static_cast<std::size_t>(rows));
    const auto link = [&](int i, int j) {
        const auto weight = static_cast<T>(1 + random() % 1000) / 300;
        for (const auto& [from, to] : {std::pair(i, j), std::pair(j, i)}) {
            entries[static_cast<std::size_t>(from)][to] -= weight;
            entries[static_cast<std::size_t>(from)][from] += weight;
        }
    };
    for (int i = 0; i < rows; ++i) {
        entries[static_cast<std::size_t>(i)][i] += T{0.25};
        for (auto links = random() % 6; links > 0; --links)
            link(i, static_cast<int>(random() % static_cast<unsigned>(rows)));
        if (i < hub) link(0, i);
    }
    matrix<T> result;
    for (const auto& row : entries) result.add_row(row);
    return result;
}

template <class T = double>
std::vector<T> random_vector(std::size_t size, unsigned seed = 1) {
    std::mt19937 random(seed);
    std::vector<T> values(size);
    for (T& value : values) value = static_cast<T>(random() % 20001) / 10007 - 1;
    return values;
}

} // namespace cg_test

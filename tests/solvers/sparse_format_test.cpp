// Every sparse format gives the bits of a serial product, and each is chosen where it should be.
#include "cg_systems.hpp"

#include "solvers/sparse/choose_format.hpp"
#include "solvers/sparse/find_diagonals.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::detail::format_choice;
using orime::detail::sparse_format;

/// Each entry becomes a full block.
matrix<double> in_blocks(const matrix<double>& a, int size) {
    matrix<double> blocked;
    for (int row = 0; row < static_cast<int>(a.rows()) * size; ++row) {
        const auto node = static_cast<std::size_t>(row / size);
        std::map<int, double> entries;
        for (auto k = static_cast<std::size_t>(a.start[node]); k < static_cast<std::size_t>(a.start[node + 1]); ++k)
            for (int e = 0; e < size; ++e) entries[a.column[k] * size + e] = a.value[k] / (1 + e + row % 7);
        blocked.add_row(entries);
    }
    return blocked;
}

/// The definition of a long row's sum: in segments of 64, level by level.
std::vector<double> times_in_segments(const matrix<double>& a, const std::vector<double>& x) {
    std::vector<double> y = a.times(x);
    for (std::size_t row = 0; row < a.rows(); ++row) {
        if (a.start[row + 1] - a.start[row] <= 256) continue;
        std::vector<double> terms;
        for (auto k = static_cast<std::size_t>(a.start[row]); k < static_cast<std::size_t>(a.start[row + 1]); ++k)
            terms.push_back(a.value[k] * x[static_cast<std::size_t>(a.column[k])]);
        while (terms.size() > 1) {
            std::vector<double> sums((terms.size() + 63) / 64);
            for (std::size_t k = 0; k < terms.size(); ++k) sums[k / 64] += terms[k];
            terms = sums;
        }
        y[row] = terms[0];
    }
    return y;
}

void check_formats(const matrix<double>& a, const std::vector<format_choice>& choices) {
    const std::vector<double> values = random_vector(a.rows());
    const orime::array<double> x(values);
    const orime::array<double> expected(times_in_segments(a, values));
    const double dot = orime::detail::dot({orime::device(), x.size()}, x, expected).get();
    const orime::detail::checked_csr<double> checked(a.view());
    for (const format_choice& choice : choices) {
        CAPTURE(choice.format);
        CAPTURE(choice.width);
        orime::array<double> y(std::vector<double>(a.rows(), HUGE_VAL));
        orime::scalar<double> x_dot_y;
        if (store(checked, choice)->multiply(x, y, x_dot_y)) CHECK(x_dot_y.get() == dot);
        CHECK(y.to_vector() == expected.to_vector());
    }
}

format_choice sliced(int width) { return {.format = sparse_format::sell_gpu, .width = width}; }

TEST_CASE("every format multiplies as a serial loop does") {
    matrix<double> with_empty_rows = random_definite(40);
    for (int k = 0; k < 70; ++k) with_empty_rows.add_row({});
    for (const auto& a : {random_definite(1), with_empty_rows, random_definite(256), random_definite(1501, 240)})
        check_formats(a, {{sparse_format::csr}, sliced(1), sliced(2), {sparse_format::sell_cpu}});
    check_formats(in_blocks(random_definite(301, 70), 3), {sliced(2), sliced(3)});
}

TEST_CASE("the rows of a node share their columns only if those are the same") {
    // The nodes fall across the slices in every way, and the last one lacks a row.
    const auto with_odd_row = [](int odd_row, int shift, int extra) {
        matrix<double> a;
        for (int row = 0; row < 200; ++row) {
            const int node = row / 3;
            std::map<int, double> entries;
            const int triples = node * 7 % 11 + (row == odd_row ? extra : 0);
            for (int k = 0; k < 3 * triples; ++k)
                entries[node + k / 3 * 5 + k % 3 + (row == odd_row && k >= 3 * triples - 3 ? shift : 0)] =
                    1.0 / (3 + row + k);
            a.add_row(entries);
        }
        return a;
    };
    for (const auto& [a, has_nodes] : {std::pair(with_odd_row(0, 0, 0), true),
                                       {with_odd_row(32, 1, 0), false},
                                       {with_odd_row(96, 1, 0), false},
                                       {with_odd_row(199, 0, 1), false}}) {
        CHECK(orime::detail::checked_csr<double>(a.view()).pattern()->has_nodes() == has_nodes);
        check_formats(a, {sliced(3)});
    }
}

TEST_CASE("long rows are summed in the same segments beside every format") {
    for (const int length : {256, 257, 4096, 4097}) {
        matrix<double> a = random_definite(4200);
        for (const int entries : {length, 3, 300}) {
            std::map<int, double> row;
            for (int k = 0; k < entries; ++k) row[k] = 1.0 / (k + 3);
            a.add_row(row);
        }
        check_formats(a, {{sparse_format::csr}, sliced(2)});
    }
}

TEST_CASE("pairs reach as far from the diagonal as 16 bits allow") {
    for (const int reach : {32767, 32768}) {
        matrix<double> a;
        for (int row = 0; row <= reach; ++row)
            a.add_row(row % reach == 0 ? std::map<int, double>{{0, 0.3}, {reach, 0.7}} : std::map<int, double>{});
        const format_choice choice =
            choose_format(*orime::detail::checked_csr<double>(a.view()).pattern(), orime::device_kind::gpu);
        CHECK(choice.width == (reach == 32767 ? 2 : 1));
        check_formats(a, {choice});
    }
}

TEST_CASE("diagonals multiply as a serial loop does, symmetric or not") {
    using offsets_list = std::vector<std::int32_t>;
    const auto check_band = [&](const offsets_list& offsets, auto entry_at, bool is_dense = true, int rows = 777) {
        matrix<double> a;
        for (int i = 0; i < rows; ++i) {
            std::map<int, double> row;
            for (const int offset : offsets)
                if (const int j = i + offset; j >= 0 && j < rows && (i + j) % 43 != 0) row[j] = entry_at(i, j);
            a.add_row(row);
        }
        CHECK(find_diagonals(*orime::detail::checked_csr<double>(a.view()).pattern()) ==
              (is_dense ? offsets : offsets_list{}));
        check_formats(a, {{sparse_format::dia_gpu, offsets}, {sparse_format::dia_cpu, offsets}});
    };
    const auto symmetric = [](int i, int j) { return 1.0 / (3 + i + j); };
    check_band({0}, symmetric);
    check_band({-776, -30, -1, 0, 1, 30, 776}, symmetric, false);
    check_band({-9, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 9, 774}, symmetric); // No sampled row has the last.
    check_band({-2, 2}, symmetric);
    // Taller strips, which take these seven, three and one at a time.
    check_band({-700, -99, -3, -2, -1, 0, 1, 2, 3, 99, 700}, symmetric, true, 66'011);
    check_band({-3, 0, 1}, symmetric);
    check_band({-1, 0, 1}, [&](int i, int j) { return i == 500 && j == 501 ? 7.0 : symmetric(i, j); });
}

TEST_CASE("a GPU's format follows the structure") {
    const auto format_for = [](auto length_of, int scatter = 5, int step = 1) {
        matrix<double> a;
        for (int row = 0; row < 2000; ++row) {
            for (int k = 0; k < length_of(row); ++k) a.column.push_back((row + row % scatter * 100 + k * step) % 2000);
            a.start.push_back(static_cast<int>(a.column.size()));
        }
        a.value.resize(a.column.size());
        const format_choice choice =
            choose_format(*orime::detail::checked_csr<double>(a.view()).pattern(), orime::device_kind::gpu);
        return std::pair(choice.format, choice.width);
    };
    const auto even = [](int row) { return row < 1500 || row % 5 == 0 ? 27 * (row < 1970) : 0; };
    CHECK(format_for(even) == std::pair(sparse_format::sell_gpu, 3));
    CHECK(format_for(even, 5, 2) == std::pair(sparse_format::sell_gpu, 2));
    CHECK(format_for(even, 1).first == sparse_format::dia_gpu);
    CHECK(format_for(even, 1, 0).first == sparse_format::dia_gpu); // Repeated columns are merged.
}

} // namespace

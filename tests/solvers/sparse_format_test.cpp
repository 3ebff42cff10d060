// Every sparse format gives the bits of a serial product, and each is chosen where it should be.
#include "cg_systems.hpp"

#include "solvers/sparse/product.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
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

TEST_CASE("every format multiplies as a serial loop does") {
    matrix<double> with_empty_rows = random_definite(40);
    for (int k = 0; k < 70; ++k) with_empty_rows.add_row({});
    for (const auto& a : {random_definite(1), with_empty_rows, random_definite(256), random_definite(1501, 900),
                          in_blocks(random_definite(301), 2), in_blocks(random_definite(301, 99), 3)}) {
        const std::vector<double> values = random_vector(a.rows());
        const orime::array<double> x(values);
        const orime::detail::checked_csr<double> checked(a.view());
        std::vector<double> dots;
        for (const sparse_format format :
             {sparse_format::csr, sparse_format::sliced, sparse_format::sorted_sliced, sparse_format::packets}) {
            orime::array<double> y(std::vector<double>(a.rows(), HUGE_VAL));
            dots.push_back(make_product(checked, orime::device(), {format})(x, y).get());
            CHECK(y.to_vector() == a.times(values));
        }
        CHECK(dots == std::vector(4, dots[0]));
    }
}

TEST_CASE("diagonals multiply as a serial loop does, symmetric or not") {
    const int rows = 777;
    const auto check_band = [&](const std::vector<std::int32_t>& offsets, auto entry_at) {
        matrix<double> a;
        for (int i = 0; i < rows; ++i) {
            std::map<int, double> row;
            for (const int offset : offsets)
                if (const int j = i + offset; j >= 0 && j < rows && (i + j) % 11 != 0) row[j] = entry_at(i, j);
            a.add_row(row);
        }
        const std::vector<double> values = random_vector(a.rows());
        const orime::array<double> x(values);
        const orime::detail::checked_csr<double> checked(a.view());
        orime::array<double> unused(rows);
        const double dot = csr_product(checked, orime::device())(x, unused).get();
        for (const sparse_format format : {sparse_format::diagonals, sparse_format::strips}) {
            orime::array<double> y(std::vector<double>(rows, HUGE_VAL));
            CHECK(make_product(checked, orime::device(), {format, offsets})(x, y).get() == dot);
            CHECK(y.to_vector() == a.times(values));
        }
    };
    const auto symmetric = [](int i, int j) { return 1.0 / (3 + i + j); };
    check_band({0}, symmetric);
    check_band({-776, -30, -1, 0, 1, 30, 776}, symmetric);
    check_band({-2, 2}, symmetric);
    check_band({-3, 0, 1}, symmetric);
    check_band({-1, 0, 1}, [&](int i, int j) { return i == 500 && j == 501 ? 7.0 : symmetric(i, j); });
}

TEST_CASE("the format follows the structure" * doctest::test_suite("files")) {
    const auto format_for = [](orime::device_kind kind, auto length_of, int scatter = 5, int step = 1) {
        std::vector<std::int64_t> start{0};
        std::vector<std::int32_t> column;
        for (int row = 0; row < 300'000; ++row) {
            for (int k = 0; k < length_of(row); ++k) column.push_back(row + row % scatter * 100 + k * step);
            start.push_back(std::ssize(column));
        }
        return orime::detail::choose_format(start, column, kind).format;
    };
    const auto gpu = orime::device_kind::gpu;
    const auto even = [](int) { return 27; };
    CHECK(format_for(orime::device_kind::cpu, even) == sparse_format::packets);
    CHECK(format_for(orime::device_kind::cpu, even, 1) == sparse_format::strips);
    CHECK(format_for(orime::device_kind::cpu, [](int row) { return row % 256 == 0 ? 1000 : 3; }) == sparse_format::csr);
    CHECK(format_for(gpu, even) == sparse_format::sliced);
    CHECK(format_for(gpu, even, 1) == sparse_format::diagonals);
    CHECK(format_for(gpu, even, 1, 0) == sparse_format::sliced); // Repeated columns have no place on a diagonal.
    CHECK(format_for(gpu, [](int row) { return 10 + row % 30; }) == sparse_format::sorted_sliced);
    CHECK(format_for(gpu, [](int row) { return row % 256 == 0 ? 1000 : 3; }) == sparse_format::csr);
    CHECK(format_for(gpu, [](int row) { return row == 7 ? 65536 : 27; }) == sparse_format::csr);
}

} // namespace

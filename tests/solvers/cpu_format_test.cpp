// The formats of a CPU give the bits of a serial product at their own edges: parts, symmetry and 16-bit columns.
#include "cg_systems.hpp"

#include "solvers/sparse/choose_format.hpp"

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::detail::checked_csr;
using orime::detail::sparse_format;

void check_product(const matrix<double>& a, const orime::detail::stored_pointer<double>& stored) {
    const std::vector<double> x = random_vector(a.rows());
    orime::array<double> y(std::vector<double>(a.rows(), HUGE_VAL));
    orime::scalar<double> unused;
    stored->multiply(orime::array(x), y, unused);
    CHECK(y.to_vector() == a.times(x));
}

/// Nodes are linked to some of those within `reach`, by blocks with a few gaps. Node 5 has no entries.
matrix<double> symmetric_blocks(int nodes, int size, int reach) {
    matrix<double> a;
    for (int i = 0; i < nodes * size; ++i) {
        const int node = i / size;
        std::map<int, double> row;
        for (int j = std::max(node - reach, 0) * size; j < std::min(node + reach + 1, nodes) * size; ++j) {
            const int other = j / size;
            if ((node * other + node + other) % 5 < 3 && (i + j) % 13 != 12 && node != 5 && other != 5)
                row[j] = 1.0 / (3 + i + 2 * std::max(i, j) + j);
        }
        a.add_row(row);
    }
    return a;
}

TEST_CASE("symmetric blocks multiply as a serial loop does, in any number of parts") {
    for (const int size : {2, 3}) {
        for (const auto& a : {symmetric_blocks(1, size, 0), symmetric_blocks(61, size, 7), random_definite(90, 90)}) {
            const checked_csr<double> checked(a.view());
            for (const int parts : {1, 2, 16}) {
                const auto stored = orime::detail::lay_out_bsr<double>(*checked.pattern(), size, parts);
                stored->fill(checked);
                check_product(a, stored);
            }
        }
    }
}

TEST_CASE("only an exactly symmetric matrix is halved") {
    const auto is_symmetric = [](const matrix<double>& a) { return checked_csr<double>(a.view()).is_symmetric(); };
    matrix<double> a = symmetric_blocks(61, 3, 7);
    CHECK(is_symmetric(a));
    a.value[500] = std::nextafter(a.value[500], 1.0);
    CHECK(!is_symmetric(a));
    check_product(a, store(checked_csr<double>(a.view()), {sparse_format::symmetric_bsr, {}, 3}));

    CHECK(is_symmetric({{0, 1, 2}, {1, 0}, {1, 1}}));
    CHECK(!is_symmetric({{0, 1, 1}, {1}, {1}}));
    CHECK(!is_symmetric({{0, 0, 1}, {0}, {1}}));
    CHECK(is_symmetric({{0, 2, 3}, {1, 1, 0}, {1, 2, 3}})); // Repeated columns are merged first.
}

TEST_CASE_TEMPLATE("no changes to a symmetric matrix cancel in the test of symmetry", T, float, double,
                   orime::double_float) {
    constexpr std::size_t rows = 4;
    std::mt19937 random(7);
    int symmetric_ones = 0;
    for (int trial = 0; trial < 200; ++trial) {
        // So few values make equal entries, opposite signs and cycles common.
        const auto pick = [&] { return T{std::array{-1.0F, 1.0F, 0.0F, -0.0F}[random() % 4]}; };
        std::vector a(rows, std::vector<T>(rows));
        for (std::size_t i = 0; i < rows; ++i)
            for (std::size_t j = 0; j <= i; ++j) a[i][j] = a[j][i] = pick();
        for (int change = 0; change < 3; ++change) a[random() % rows][random() % rows] = pick();
        bool expected = true;
        for (std::size_t i = 0; i < rows; ++i)
            for (std::size_t j = 0; j < i; ++j) expected = expected && a[i][j] == a[j][i];
        symmetric_ones += expected ? 1 : 0;
        CHECK(checked_csr<T>(dense<T>(a).view()).is_symmetric() == expected);
    }
    CHECK(symmetric_ones > 10);
}

TEST_CASE("packets reach columns on both sides of what 16 bits hold" * doctest::test_suite("huge")) {
    for (const auto& [rows, distance] : {std::pair(65'535, 65'279), {65'537, 32'511}, {65'537, 32'513}}) {
        matrix<double> a;
        for (int i = 0; i < 256; ++i) a.add_row({{i, 2.0}, {i + distance, 3.0}});
        for (int i = 256; i < rows - 256; ++i) a.add_row({});
        for (int i = rows - 256; i < rows; ++i) a.add_row({{i - distance, 5.0}, {i, 7.0}});
        check_product(a, store(checked_csr<double>(a.view()), {sparse_format::sell_cpu}));
    }
}

TEST_CASE("a CPU takes blocks where entries nearly fill them") {
    const auto width_for = [](const matrix<double>& a) {
        const checked_csr<double> checked(a.view());
        return choose_format(*checked.pattern(), orime::device_kind::cpu).width;
    };
    CHECK(width_for(symmetric_blocks(600, 3, 7)) == 3);
    CHECK(width_for(symmetric_blocks(600, 2, 7)) == 2);
    CHECK(width_for(symmetric_blocks(600, 1, 7)) == 0);
}

} // namespace

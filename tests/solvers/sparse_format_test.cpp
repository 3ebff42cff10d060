// Every sparse format gives the bits of a serial product, and each is chosen where it should be.
#include "cg_systems.hpp"

#include "solvers/sparse/product.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

using namespace cg_test;
using orime::detail::sparse_format;

TEST_CASE("every format multiplies as a serial loop does") {
    matrix<double> with_empty_rows = random_definite(40);
    for (int k = 0; k < 70; ++k) with_empty_rows.add_row({});
    for (const auto& a : {random_definite(1), with_empty_rows, random_definite(256), random_definite(1501, 900)}) {
        const std::vector<double> values = random_vector(a.rows());
        const orime::array<double> x(values);
        const orime::detail::checked_csr<double> checked(a.view());
        std::vector<double> dots;
        for (const sparse_format format : {sparse_format::csr, sparse_format::sliced, sparse_format::sorted_sliced}) {
            orime::array<double> y(std::vector<double>(a.rows(), HUGE_VAL));
            dots.push_back(make_product(checked, orime::device(), format)(x, y).get());
            CHECK(y.to_vector() == a.times(values));
        }
        CHECK(dots == std::vector(3, dots[0]));
    }
}

TEST_CASE("the format follows the lengths of the rows" * doctest::test_suite("files")) {
    const auto format_for = [](orime::device_kind kind, auto length_of) {
        std::vector<std::int64_t> start{0};
        for (int row = 0; row < 500'000; ++row) start.push_back(start.back() + length_of(row));
        return orime::detail::choose_format(start, kind);
    };
    const auto gpu = orime::device_kind::gpu;
    CHECK(format_for(orime::device_kind::cpu, [](int) { return 27; }) == sparse_format::csr);
    CHECK(format_for(gpu, [](int) { return 27; }) == sparse_format::sliced);
    CHECK(format_for(gpu, [](int row) { return 10 + row % 30; }) == sparse_format::sorted_sliced);
    CHECK(format_for(gpu, [](int row) { return row % 256 == 0 ? 1000 : 3; }) == sparse_format::csr);
    CHECK(format_for(gpu, [](int row) { return row == 7 ? 65536 : 27; }) == sparse_format::csr);
}

} // namespace

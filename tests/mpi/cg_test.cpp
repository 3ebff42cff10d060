// CG over ranks is CG on one device.
#include "support.hpp"
#include "tests/solvers/cg_systems.hpp"

namespace {

using namespace mpi_test;

TEST_CASE("CG over ranks has the bits of one device, with two reductions in an iteration") {
    // The hub is a long row, which reaches every rank.
    for (const cg_test::matrix<double>& a : {cg_test::random_definite(1100, 1100), cg_test::random_definite(3)}) {
        const reals b = cg_test::random_vector(a.rows());
        reals expected(b.size());
        const orime::cg_result alone = orime::cg_solver<double>(a.view()).solve(b, expected, {.rtol = 1e-3});
        CHECK(a.relative_residual(b, expected) < 1e-3);
        for_each_team([&](const mpi::communicator& ranks) {
            const mpi::partition rows(ranks, std::ssize(b));
            orime::cg_solver<double> solver = mpi::make_cg_solver(rows, own_rows(a, rows).view());
            const auto solve = [&](const orime::cg_options& options) {
                reals x(static_cast<size_t>(rows.last() - rows.first()));
                take_traffic();
                const orime::cg_result result = solver.solve(own_part(b, rows), x, options);
                return std::tuple(result, x, take_traffic().calls);
            };
            const auto [result, x, calls] = solve({.rtol = 1e-3});
            CHECK(result.iterations == alone.iterations);
            CHECK(result.relative_residual == alone.relative_residual);
            CHECK_SAME(x, own_part(expected, rows));
            CHECK(calls - std::get<2>(solve({.max_iterations = 1})) <= 2 * (result.iterations - 1));
        });
    }
}

TEST_CASE("penalties, replaced rows and a singular system end over ranks as on one device") {
    const cg_test::known_system neumann{cg_test::square_mesh(18).assembled(), cg_test::source_and_sink(324, 1e-3), {}};
    for (const auto& system : {cg_test::with_penalty(18, 1e30), cg_test::with_replaced_rows(18), neumann}) {
        reals expected(system.b.size());
        const orime::cg_result alone =
            orime::cg_solver<double>(system.a.view()).solve(system.b, expected, {.rtol = 1e-6});
        CHECK(alone.converged() == !system.solution.empty());
        const mpi::partition rows(mpi::communicator(), std::ssize(expected));
        reals x = own_part(reals(expected.size()), rows);
        const orime::cg_result result = mpi::make_cg_solver(rows, own_rows(system.a, rows).view())
                                            .solve(own_part(system.b, rows), x, {.rtol = 1e-6});
        CHECK((result.status == alone.status && result.may_be_singular == alone.may_be_singular));
        CHECK(result.iterations == alone.iterations);
        CHECK_SAME(x, own_part(expected, rows));
    }
}

TEST_CASE("an operator over ranks needs no diagonal") {
    const reals diagonal = [] {
        reals values = cg_test::random_vector(600);
        for (double& value : values) value += 2;
        return values;
    }();
    const auto scaling = [](const reals& factors) {
        return orime::linear_operator<double>{
            std::ssize(factors), [by = orime::array(factors)](const auto& x, auto& y) {
                orime::loop(x.size()).with(by, x, y).run([](auto i, auto by, auto x, auto y) { y[i] = by[i] * x[i]; });
            }};
    };
    const reals b = cg_test::random_vector(600, 2);
    reals expected(600);
    CHECK(orime::cg_solver<double>(scaling(diagonal), {orime::preconditioner::none}).solve(b, expected).converged());
    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::partition rows(ranks, 600);
        reals x = own_part(reals(600), rows);
        mpi::make_cg_solver(rows, scaling(own_part(diagonal, rows)), orime::preconditioner::none)
            .solve(own_part(b, rows), x);
        CHECK_SAME(x, own_part(expected, rows));
        CHECK_ERROR(input_error, "needs the operator's diagonal",
                    mpi::make_cg_solver(rows, scaling(own_part(diagonal, rows))));
    });
}

TEST_CASE("all ranks refuse one rank's bad rows, by their numbers in the whole") {
    cg_test::matrix<double> identity;
    for (int i = 0; i < 700; ++i) identity.add_row({{i, 1.0}});
    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::partition rows(ranks, 700);
        const auto with_last_entry = [&](int column, double value) {
            cg_test::matrix<double> a = identity;
            a.column.back() = column, a.value.back() = value;
            return mpi::make_cg_solver(rows, own_rows(a, rows).view());
        };
        CHECK_ERROR(input_error, "is 700, but a matrix of 700 rows", with_last_entry(700, 1));
        CHECK_ERROR(input_error, "inf in row 700, column 4", with_last_entry(3, infinity));
        CHECK_ERROR(input_error, "entry (700, 4) is 2, but entry (4, 700) is 0", [&] {
            cg_test::matrix<double> a = identity;
            a.value[3] = 5, a.column.back() = 3, a.value.back() = 2;
            return mpi::make_cg_solver(rows, own_rows(a, rows).view());
        }());
        CHECK_ERROR(input_error, "zero in row 700", with_last_entry(699, 0));

        orime::cg_solver<double> solver = with_last_entry(699, 1);
        reals b(700, 1.0), x = own_part(b, rows);
        b[650] = not_a_number;
        CHECK_ERROR(input_error, "in row 651", solver.solve(own_part(b, rows), x));
        if (ranks.rank() == ranks.size() - 1) x.push_back(0);
        CHECK_ERROR(input_error, "and x has", solver.solve(own_part(b, rows), x));
    });
}

} // namespace

// Multigrid and BiCGStab over ranks have the levels, the iterations and the bits of one device.
#include "benchmarks/multigrid/finite_elements.hpp"
#include "solver_support.hpp"

namespace multigrid_test {

using namespace mpi_test;
constexpr orime::preconditioner multigrid = orime::preconditioner::multigrid;

void check_as_alone(const whole_system& system) { check_over_ranks(system, solve_alone(system)); }

/// A chain coarsens slowly, so even a short one has several levels that ranks share.
whole_system chain_of(int rows) {
    whole_system chain{{}, cg_test::random_vector(size_t(rows)), {multigrid}};
    for (int i = 0; i < rows; ++i) {
        std::map<int, double> row{{i, 0.001}};
        for (const int j : {i - 1, i + 1, (i + rows / 2) % rows})
            if (j >= 0 && j < rows) row[i] -= row[j] = std::abs(i - j) > 1 ? -0.01 : -1 - (i + j) % 3;
        chain.a.add_row(row);
    }
    return chain;
}

TEST_CASE("multigrid over ranks, whose coarse levels are gathered onto fewer") {
    const whole_system chain = chain_of(any_rank_interprets() ? 2100 : 12'000);
    const outcome alone = solve_alone(chain);
    CHECK(alone.levels.size() > 2);
    check_over_ranks(chain, alone);
    check_as_alone(chain_of(280));
}

TEST_CASE("multigrid over ranks on meshes, with near-null vectors, replaced rows and a dense row") {
    if (any_rank_interprets()) return check_as_alone({cg_test::dense({{4, 1}, {1, 3}}), {1, 2}, {multigrid}});
    const yardsticks::loaded_problem cube = yardsticks::insulated_cube(15), beam = yardsticks::cantilever(5);
    check_as_alone({cg_test::copy_of(cube.a), cube.b, {multigrid}});
    check_as_alone({cg_test::copy_of(beam.a), beam.b, {multigrid, orime::rigid_body_modes(beam.coordinates, 3)}});
    const cg_test::known_system replaced = cg_test::with_replaced_rows(56);
    check_as_alone({replaced.a, replaced.b, {multigrid}});
    check_as_alone({replaced.a, replaced.b, {multigrid}, false});
    check_as_alone({cg_test::random_definite(4000, 1100), cg_test::random_vector(4000), {multigrid}});
}

TEST_CASE("BiCGStab over ranks, with each preconditioner") {
    const yardsticks::loaded_problem wind = yardsticks::heated_cube(any_rank_interprets() ? 8 : 16, 1, {10, 5, 2.5});
    for (const orime::preconditioner kind : {orime::preconditioner::none, orime::preconditioner::jacobi, multigrid})
        check_as_alone({cg_test::copy_of(wind.a), wind.b, {kind}, false});
}

TEST_CASE("each rank gets its rows of the whole mesh's rigid body modes, also of a node that two share") {
    reals coordinates = cg_test::random_vector(900);
    const orime::near_null_vectors whole = orime::rigid_body_modes(coordinates, 3);
    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::partition rows(ranks, 900);
        const orime::near_null_vectors own = mpi::rigid_body_modes(rows, own_part(coordinates, rows), 3);
        for (size_t k = 0; k < whole.size(); ++k) CHECK_SAME(own.at(k), own_part(whole[k], rows));
    });
    coordinates[898] = infinity;
    const mpi::partition rows(mpi::communicator(), 900);
    CHECK_ERROR(input_error, "node 300", mpi::rigid_body_modes(rows, own_part(coordinates, rows), 3));
}

TEST_CASE("all ranks refuse one rank's bad near-null vector") {
    const mpi::partition rows(mpi::communicator(), 600);
    const cg_test::matrix<double> own = own_rows(chain_of(600).a, rows);
    reals ones(600, 1.0);
    ones[590] = infinity;
    CHECK_ERROR(input_error, "inf in row 591",
                mpi::make_cg_solver(rows, own.view(), {multigrid, {own_part(ones, rows)}}));
}

} // namespace multigrid_test

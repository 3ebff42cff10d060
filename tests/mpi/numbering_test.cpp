// A solver whose rows have new numbers is that of the renumbered system, and speaks of the user's rows.
#include "solver_support.hpp"

#include <numeric>
#include <set>

namespace numbering_test {

using namespace mpi_test;

integers shuffled_numbers(size_t count) {
    integers numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    std::mt19937 random(3);
    std::ranges::shuffle(numbers, random);
    return numbers;
}

whole_system renumbered(const whole_system& system, const integers& numbers) {
    std::vector<std::map<int, double>> rows(numbers.size());
    whole_system other{{}, system.b, {system.setup.preconditioner}};
    for (size_t i = 0; i < numbers.size(); ++i) {
        other.b[size_t(numbers[i])] = system.b[i];
        for (auto k = size_t(system.a.start[i]); k < size_t(system.a.start[i + 1]); ++k)
            rows[size_t(numbers[i])][int(numbers[size_t(system.a.column[k])])] = system.a.value[k];
    }
    for (const std::map<int, double>& row : rows) other.a.add_row(row);
    return other;
}

TEST_CASE("x comes back in the user's numbering, with the bits of one device on the renumbered system") {
    const cg_test::known_system mesh = cg_test::with_replaced_rows(any_rank_interprets() ? 18 : 46);
    for (const orime::preconditioner kind : {orime::preconditioner::jacobi, orime::preconditioner::multigrid}) {
        const whole_system system{mesh.a, mesh.b, {kind, {}, shuffled_numbers(mesh.b.size())}};
        const outcome alone = solve_alone(renumbered(system, system.setup.numbering));
        outcome expected = alone;
        for (size_t i = 0; i < mesh.b.size(); ++i) expected.x[i] = alone.x[size_t(system.setup.numbering[i])];
        check_over_ranks(system, expected);
    }
}

TEST_CASE("errors name the user's rows, and a numbering must have each number once") {
    const mpi::partition rows(mpi::communicator(), 700);
    cg_test::matrix<double> a;
    for (int i = 0; i < 700; ++i) a.add_row({{i, 1.0}});
    integers numbers = shuffled_numbers(700);
    const auto set_up = [&] {
        return mpi::make_cg_solver(rows, own_rows(a, rows).view(), {.numbering = own_part(numbers, rows)});
    };
    reals b(700, 1.0), x = own_part(b, rows);
    b[650] = not_a_number;
    CHECK_ERROR(input_error, "in row 651", set_up().solve(own_part(b, rows), x));
    a.value[600] = 0;
    CHECK_ERROR(input_error, "zero in row 601", set_up());
    a.value[600] = 1;
    numbers[3] = numbers[699];
    CHECK_ERROR(input_error, "gives two rows the number", set_up());
    numbers[3] = 700;
    CHECK_ERROR(input_error, "the numbering has 700", set_up());
}

TEST_CASE("a partitioner's numbers make the halo of a shuffled mesh small, whatever the ranks") {
    constexpr int side = 64;
    const size_t count = size_t{side} * side;
    const cg_test::matrix<double> a =
        renumbered({cg_test::square_mesh(side).assembled(), reals(count)}, shuffled_numbers(count)).a;
    const auto numbers_on = [&](const mpi::partition& rows, int unknowns) {
        const cg_test::matrix<double> own = own_rows(a, rows);
        return mpi::number_by_graph(rows, own.start, own.column, unknowns);
    };
    const mpi::partition alone(mpi::communicator(MPI_COMM_SELF), std::ssize(a.start) - 1);
    CHECK_ERROR(input_error, "nodes of 3 unknowns", numbers_on(alone, 3));
#ifdef HAS_METIS
    const integers numbers = numbers_on(alone, 1), in_pairs = numbers_on(alone, 2);
    CHECK(std::set(numbers.begin(), numbers.end()).size() == count);
    CHECK((in_pairs[10] % 2 == 0 && in_pairs[11] == in_pairs[10] + 1));
    const cg_test::matrix<double> ordered = renumbered({a, reals(count)}, numbers).a;
    std::set<int> of_first_quarter(ordered.column.begin(), ordered.column.begin() + ordered.start[count / 4]);
    CHECK(of_first_quarter.size() < count / 4 + size_t{2} * side);
    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::partition rows(ranks, std::ssize(numbers));
        CHECK_SAME(numbers_on(rows, 1), own_part(numbers, rows));
    });
#else
    CHECK_ERROR(input_error, "without METIS", numbers_on(alone, 1));
#endif
}

} // namespace numbering_test

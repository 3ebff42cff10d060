// Ordinary kernels over ranks give the bits of serial code, find their own halos, and are held to the same rules as
// traced ones.
#include "support.hpp"

namespace mpi_ordinary_test {

using namespace mpi_test;

TEST_CASE("an ordinary stencil over ranks has the bits of serial code") {
    constexpr int rows = 70, columns = 33;
    const auto first_value = [](int i, int j) { return 1.0 / (1 + i * columns + j); };
    const auto change = [](const auto& u, int i, int j) { return u(i - 1, j) + u(i + 1, j) - 2 * u(i, j - 1); };
    const auto serial_sum = [&](const auto& u) {
        return sum_over_grid({rows, columns}, {.border = 1}, [&](int i, int j, int) { return change(u, i, j); });
    };
    const double expected = serial_sum(first_value);
    const double raised = serial_sum(
        [&](int i, int j) { return first_value(i, j) + (i % (rows - 1) * (j % (columns - 1)) > 0 ? 1 : 0); });

    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::grid plane(ranks, orime::shape(rows, columns), {.halo = 1, .border = 1});
        mpi::array<double, orime::automatic, 2> u(plane), other(plane);
        orime::loop(plane.stored(), columns).run([&](int i, int j) { u(i, j) = first_value(i, j); });
        const auto stencil = [&](int i, int j) { return change(u, i, j); };
        CHECK(mpi::loop(plane, u).sum(stencil).get() == expected);

        mpi::loop(plane).run([&](int i, int j) { u(i, j) += 1; });
        if (ranks.size() > 1) CHECK_ERROR(input_error, "has not been exchanged", mpi::loop(plane, other).sum(stencil));
        CHECK(mpi::loop(plane).sum(stencil).get() == raised);
        const auto least = [&](int i, int j) { return std::abs(u(i, j) - 1 - first_value(60, 20)); };
        CHECK(mpi::loop(plane).reduce(orime::op::argmin, least).get().index == 59 * (columns - 2) + 19);
        CHECK_ERROR(input_error, "only at its own point", mpi::loop(plane).run([&](int i, int j) { u(i + 1, j) = 0; }));
    });
}

struct cell {
    double heat;
    short mark;
};

TEST_CASE("an ordinary kernel gets the faces, edges and corners that it reads, and no others") {
    for_each_team([](const mpi::communicator& ranks) {
        constexpr int side = 12;
        const mpi::grid box(ranks, orime::shape(side, side, side), {.periodic = {true, true, true}});
        mpi::array<cell, orime::automatic, 3> u(box);
        const auto value = [](int i, int j, int k) {
            return ((i + side) % side * side + (j + side) % side) * side + (k + side) % side;
        };
        const auto messages_of = [&](const auto& is_wrong) {
            mpi::loop(box).run(
                [&](int i, int j, int k) { u(i, j, k) = {1.0 * value(i, j, k), short(value(i, j, k))}; });
            take_messages();
            CHECK(mpi::loop(box).sum(is_wrong).get() == 0);
            return take_messages();
        };
        const auto differs = [&](int i, int j, int k) {
            return u(i, j, k).heat + u(i, j, k).mark != 2 * value(i, j, k);
        };
        const int each = u.local().size() > 0 ? 1 : 0;
        CHECK(messages_of([&](int i, int j, int k) { return u(i, j, k).heat > 5 && differs(i, j, k); }) == 0);
        CHECK(messages_of([&](int i, int j, int k) { return differs(i - 1, j, k) || differs(i, j, k + 1); }) ==
              2 * each);
        CHECK(messages_of([&](int i, int j, int k) { return (i + j) % 2 == 1 && differs(i + 1, j - 1, k); }) ==
              3 * each);
        CHECK(messages_of([&](int i, int j, int k) {
                  int wrong = 0;
                  for (int step = 0; step < 27; ++step)
                      wrong += differs(i + step / 9 - 1, j + step / 3 % 3 - 1, k + step % 3 - 1) ? 1 : 0;
                  return wrong;
              }) == 26 * each);
    });
}

} // namespace mpi_ordinary_test

// A stencil over ranks that could not give the result of one device is refused, on every rank.
#include "support.hpp"

namespace stencil_test {

using namespace mpi_test;

constexpr auto neighbours = [](auto i, auto u, auto distance) { return u[i - distance] + u[i + distance]; };

TEST_CASE("a loop that names its halos is refused if another has not been exchanged since a loop wrote its array") {
    for_each_team([](const mpi::communicator& ranks) {
        const mpi::grid line(ranks, orime::shape(1026), {.halo = 1, .border = 1});
        mpi::array<double> u(line), other(line);
        const auto raise = [&] { mpi::loop(line).with(u, 1.0).run(add_number); };
        const auto without_exchange = [&](int distance) {
            return mpi::loop(line, other).with(u, distance).sum(neighbours);
        };
        raise();
        CHECK(without_exchange(0).get() == 2048);
        if (ranks.size() > 1) CHECK_ERROR(input_error, "has not been exchanged", without_exchange(1));
        CHECK(mpi::loop(line, u).with(u, 1).sum(neighbours).get() == 2046);
        CHECK(without_exchange(1).get() == 2046);

        CHECK(mpi::loop(line).with(u, 1).sum(neighbours).get() == 2046);
        CHECK(without_exchange(1).get() == 2046);

        const orime::graph pass = orime::record([&] { without_exchange(1), raise(); });
        pass.run();
        if (ranks.size() > 1) CHECK_ERROR(input_error, "has not been exchanged", pass.run());
    });
}

TEST_CASE("a stencil that reaches beyond the halo, or writes to a neighbour, is refused") {
    for_each_team([](const mpi::communicator& ranks) {
        const mpi::grid line(ranks, orime::shape(1028), {.halo = 1, .border = 2});
        mpi::array<double> u(line);
        CHECK_ERROR(input_error, "beyond the halo", mpi::loop(line, u).with(u, 2).sum(neighbours));
        CHECK_ERROR(input_error, "out of bounds", mpi::loop(line, u).with(u, 3).sum(neighbours));
        CHECK_ERROR(input_error, "only at its own point",
                    mpi::loop(line).with(u).run([](auto i, auto v) { v[i + 1] = 1; }));

        const mpi::grid without_border(ranks, orime::shape(1028));
        if (ranks.size() > 1)
            CHECK_ERROR(input_error, "share in another way", mpi::loop(without_border).with(u, 0).sum(neighbours));

        const mpi::grid plane(ranks, orime::shape(40, 30));
        mpi::array<double, orime::automatic, 2> m(plane);
        CHECK_ERROR(input_error, "do not wrap the index",
                    mpi::loop(plane, m).with(m).sum([](auto i, auto j, auto v) { return v((i + 1) % 40, j); }));
    });
}

} // namespace stencil_test

// Ordinary kernels over ranks give the bits of one device, and are held to the same rules as traced ones.
#include "support.hpp"

namespace mpi_ordinary_test {

using namespace mpi_test;

TEST_CASE("an ordinary stencil over ranks has the bits of one device") {
    constexpr int rows = 70, columns = 33;
    const auto first_value = [](int i, int j) { return 1.0 / (1 + i * columns + j); };
    const auto change = [](const auto& u, int i, int j) { return u(i - 1, j) + u(i + 1, j) - 2 * u(i, j - 1); };
    orime::array<double, orime::automatic, 2> whole(orime::shape(rows, columns));
    orime::loop(rows, columns).run([&](int i, int j) { whole(i, j) = first_value(i, j); });
    const auto inside = orime::loop(orime::range(1, rows - 1), orime::range(1, columns - 1));
    const double expected = inside.sum([&](int i, int j) { return change(whole, i, j); }).get();

    for_each_team([&](const mpi::communicator& ranks) {
        const mpi::grid plane(ranks, orime::shape(rows, columns), {.halo = 1, .border = 1});
        mpi::array<double, orime::automatic, 2> u(plane);
        orime::loop(plane.stored(), columns).run([&](int i, int j) { u(i, j) = first_value(i, j); });
        const auto stencil = [&](int i, int j) { return change(u, i, j); };
        CHECK(mpi::loop(plane, u).sum(stencil).get() == expected);

        mpi::loop(plane).run([&](int i, int j) { u(i, j) += 1; });
        if (ranks.size() > 1) CHECK_ERROR(input_error, "has not been exchanged", mpi::loop(plane).sum(stencil));
        CHECK_ERROR(input_error, "only at its own point", mpi::loop(plane).run([&](int i, int j) { u(i + 1, j) = 0; }));
    });
}

} // namespace mpi_ordinary_test

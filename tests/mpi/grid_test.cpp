// Grids are cut into blocks, whose halos hold what the neighbours have, also across periodic boundaries.
#include "support.hpp"

#include <random>

namespace grid_test {

using namespace mpi_test;
using orime::detail::grid_blocks;

TEST_CASE("a cube on 64 ranks is cut into cubes, and its tiles are those that the manual shows") {
    const grid_blocks grid(integers{256, 256, 256}, {}, 64);
    CHECK((grid.tiles.tile == orime::detail::grid_point{4, 8, 64, 1}));
    for (int rank = 0; rank < 64; ++rank) {
        CHECK(volume_of(grid.points_of(rank)) == 64 * 64 * 64);
        CHECK(volume_of(grid.stored_by(rank)) <= 66 * 66 * 66);
    }
}

TEST_CASE("on any number of ranks, blocks cover the grid once, and each ghost has one source") {
    std::mt19937 random(5);
    for (int round = 0; round < 60; ++round) {
        integers extents(1 + random() % 4);
        mpi::grid_options options{.halo = int64_t(random() % 4), .border = int64_t(random() % 3)};
        for (size_t d = 0; d < extents.size(); ++d) {
            extents[d] = 3 + int64_t(random() % std::array{9000U, 200U, 40U, 14U}[extents.size() - 1]);
            options.periodic[d] = random() % 3 == 0;
        }
        const int ranks = 1 + int(random() % 70);
        const grid_blocks grid(extents, options, ranks);
        int64_t points = 0, wrong = 0;
        for (int rank = 0; rank < ranks; ++rank) {
            int64_t held = volume_of(grid.points_of(rank));
            points += held;
            for (const grid_blocks::halo_part& part : grid.halo_of(rank)) {
                held += volume_of(part.ghosts);
                for (size_t d = 0; d < extents.size(); ++d) {
                    const orime::detail::index_run owned = grid.points_of(part.owner)[d], from = part.originals[d];
                    wrong += from.first < owned.first || from.last > owned.last ||
                                     (from.first - part.ghosts[d].first) % extents[d] != 0
                                 ? 1
                                 : 0;
                }
            }
            wrong += held != volume_of(grid.stored_by(rank)) ? 1 : 0;
        }
        CHECK(wrong == 0);
        CHECK(points == grid.extents[0] * grid.extents[1] * grid.extents[2] * grid.extents[3]);
    }
}

constexpr auto seed = [](auto i, auto j, auto k) { return 1.0 / orime::cast<double>(1 + i * 7 + j * 131 + k * 3); };

TEST_CASE("a periodic stencil in a graph has the bits of serial code") {
    constexpr int passes = 2, halo = 3;
    for (const integers& extents : {integers{8, 9, 100}, integers{4, 8, 50}}) {
        const auto ni = int(extents[0]), nj = int(extents[1]), nk = int(extents[2]);
        const mpi::grid_options options{.halo = halo, .border = halo, .periodic = {true, false, true}};
        const auto at = [&](int i, int j, int k) {
            return size_t((int64_t{(i + ni) % ni} * nj + j) * nk + (k + nk) % nk);
        };
        reals expected(size_t(ni) * size_t(nj) * size_t(nk));
        for (int place = 0; double& value : expected)
            value = seed(place / nk / nj, place / nk % nj, place % nk), ++place;
        double sum = 0;
        for (int pass = 0; pass < passes; ++pass)
            sum = sum_over_grid(extents, options, [&, old = expected](int i, int j, int k) {
                return expected[at(i, j, k)] = old[at(i - halo, j + 1, k + halo)] / 3 - old[at(i + 1, j - halo, k - 1)];
            });

        for_each_team([&](const mpi::communicator& ranks) {
            const mpi::grid box(ranks, orime::shape(ni, nj, nk), options);
            mpi::array<double, orime::automatic, 3> u(box), next(box);
            orime::loop(box.stored(), nj, nk)
                .on(ranks.device())
                .with(u, next)
                .run([](auto i, auto j, auto k, auto u, auto next) { u(i, j, k) = next(i, j, k) = seed(i, j, k); });
            orime::scalar<double> found;
            const orime::graph pass = orime::record([&] {
                found = mpi::loop(box).with(u, next).sum([](auto i, auto j, auto k, auto u, auto next) {
                    next(i, j, k) = u(i - halo, j + 1, k + halo) / 3 - u(i + 1, j - halo, k - 1);
                    return +next(i, j, k);
                });
                swap(u, next);
            });
            for (int k = 0; k < passes; ++k) pass.run();
            CHECK(found.get() == sum);
            CHECK_SAME(u.gather(), ranks.rank() == 0 ? expected : reals());
        });
    }
}

TEST_CASE("the index of an extreme counts through the whole grid, and the first of equals wins") {
    for_each_team([](const mpi::communicator& ranks) {
        const mpi::grid box(ranks, orime::shape(7, 6, 9, 30), {.border = 1});
        const auto [count, peak] =
            mpi::loop(box).reduce(std::tuple(orime::op::sum, orime::op::argmax), [](auto i, auto j, auto k, auto l) {
                return std::make_tuple(i > 0, orime::cast<float>((i >= 3) & (j >= 2) & (k == 6) & (l > 20)));
            });
        CHECK(count.get() == 5 * 4 * 7 * 28);
        CHECK(peak.get().index == ((2 * 4 + 1) * 7 + 5) * 28 + 20);
    });
}

TEST_CASE("a halo wider than a block goes with its array through moves and swaps, and a graph may outlive it") {
    for_each_team([](const mpi::communicator& ranks) {
        const mpi::grid ring(ranks, orime::shape(1000), {.halo = 300, .periodic = {true}});
        std::optional<orime::graph> pass;
        mpi::array<double> u(ring), first(ring);
        mpi::loop(ring).with(first).run([](auto i, auto v) { v[i] = orime::cast<double>(i); });
        u = std::move(first);
        orime::array<double> plain = u.local();
        orime::swap(plain, u.local());
        orime::scalar<double> sum;
        pass = orime::record([&] { sum = mpi::loop(ring).with(u).sum([](auto i, auto v) { return v[i - 300]; }); });
        pass->run();
        CHECK(sum.get() == 999 * 500);
    });
}

TEST_CASE("a loop that fills arrays stays within the block, with any step") {
    for_each_team([](const mpi::communicator& ranks) {
        const mpi::grid strip(ranks, orime::shape(2, 900), {.halo = 0});
        for (const auto& columns : {orime::range(1, 900, 7), orime::range(898, -1, -5)}) {
            int64_t expected = 0;
            for (const int64_t j : columns)
                if (j >= strip.stored(1).first && j < strip.stored(1).last)
                    expected += j * (strip.stored(0).last - strip.stored(0).first);
            CHECK(orime::loop(strip.stored(), columns).sum([](auto, auto j) { return j; }).get() == expected);
        }
        const auto rows = strip.stored(0);
        CHECK(orime::loop(strip.stored(), 3, 4).sum([](auto i, auto, auto) { return i >= 0; }).get() ==
              12 * (rows.last - rows.first));
        CHECK_ERROR(input_error, "has only 2 points",
                    mpi::grid(ranks, orime::shape(2, 9), {.halo = 3, .periodic = {true}}));
        CHECK_ERROR(input_error, "3 are listed",
                    mpi::grid(ranks, orime::shape(2, 9), {.periodic = {false, false, true}}));
    });
}

} // namespace grid_test

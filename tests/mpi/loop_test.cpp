// Loops over ranks give what serial code gives, and reductions the bits of one device.
#include "support.hpp"
#include "tests/solvers/cg_systems.hpp"

struct charge {
    double amount;
    int owner;
};
ORIME_RECORD(charge, amount, owner);

namespace {

using namespace mpi_test;

constexpr auto statistics = [](auto i, auto x) {
    return std::make_tuple(x[i], orime::cast<float>(x[i]), x[i], x[i] > 0.0);
};
constexpr std::tuple operations(orime::op::sum, orime::op::sum, orime::op::argmin, orime::op::logical_and);

template <class Domain>
mpi::array<double> spread(const Domain& line, const reals& whole) {
    mpi::array<double> x(line);
    mpi::loop(line).with(whole, x).run(copy_element);
    return x;
}

TEST_CASE("a reduction over ranks has the bits of one device, and traffic that does not grow") {
    for_each_team([](const mpi::communicator& ranks) {
        int64_t bytes = 0;
        for (const size_t size : {0UL, 1UL, 257UL, 1280UL, 7000UL, 30'001UL}) {
            CAPTURE(size);
            const reals whole = random_numbers(size).doubles(size);
            const mpi::grid line(ranks, orime::shape(size), {.halo = 0});
            const mpi::array<double> x = spread(line, whole);
            take_traffic();
            const auto [sum, rough_sum, least, all_positive] = mpi::loop(line).with(x).reduce(operations, statistics);
            const reduction_traffic traffic = take_traffic();
            CHECK(traffic.calls == 1);
            if (size == 0) bytes = traffic.bytes;
            CHECK(traffic.bytes == bytes);

            const auto alone = orime::loop(size).with(whole).reduce(operations, statistics);
            CHECK(bits_of(sum.get()) == bits_of(std::get<0>(alone).get()));
            CHECK(bits_of(rough_sum.get()) == bits_of(std::get<1>(alone).get()));
            CHECK(least.get().index == (size == 0 ? INT64_MAX : std::ranges::min_element(whole) - whole.begin()));
            CHECK(all_positive.get() == std::ranges::all_of(whole, [](double value) { return value > 0; }));
        }
    });
}

TEST_CASE("long leaves, and more of them than one group joins") {
    constexpr auto term = [](auto i, auto j) { return orime::cast<float>((i * 7919 + j * 31) % 1009) / 7.0F; };
    constexpr auto in_line = [](auto k) { return orime::cast<float>((k * 7919) % 1009) / 7.0F; };
    const int rows = any_rank_interprets() ? 3 : 5003;
    const float alone = orime::loop(rows * 1777).sum(in_line).get();
    const float in_tiles = sum_over_grid({rows, 1777}, {}, [&](int i, int j, int) { return term(i, j); });
    for_each_team([&](const mpi::communicator& ranks) {
        CHECK(mpi::loop(mpi::grid(ranks, orime::shape(rows * 1777), {.halo = 0})).sum(in_line).get() == alone);
        CHECK(mpi::loop(mpi::grid(ranks, orime::shape(rows, 1777), {.halo = 0})).sum(term).get() == in_tiles);
    });
}

TEST_CASE("a stencil reads its neighbours through the halo, also in a graph") {
    using field = mpi::array<charge, orime::soa, 3, 1>;
    constexpr int halo = 2, passes = 3;
    for_each_team([](const mpi::communicator& ranks) {
        // Blocks of rows, blocks of columns, and no inner point at all.
        for (const auto& size : {std::pair(90, 41), std::pair(6, 700), std::pair(4, 9)}) {
            const int rows = size.first, columns = size.second;
            CAPTURE(rows);
            const mpi::grid plane(ranks, orime::shape(rows, columns), {.halo = halo, .border = halo});
            field now(plane, 2), next(plane, 2);
            orime::loop(2, plane.stored(), columns)
                .on(ranks.device())
                .with(now, next)
                .run([](auto m, auto i, auto j, auto now, auto next) {
                    now(m, i, j).amount = next(m, i, j).amount =
                        orime::cast<double>((m * now.extent(1) + i) * now.extent(2) + j);
                });
            const orime::graph pass = orime::record([&] {
                mpi::loop(plane, now).with(now, next).run([](auto i, auto j, auto now, auto next) {
                    for (int m = 0; m < 2; ++m) {
                        next(m, i, j).amount =
                            now(m, i - halo, j - halo).amount / 3 + now(1 - m, i + halo, j + halo).amount;
                        next(m, i, j).owner = now(m, i + 1, j).owner + 1;
                    }
                });
                swap(now, next);
            });
            for (int k = 0; k < passes; ++k) pass.run();
            const std::vector<charge> found = now.gather();
            CHECK(found.empty() == (ranks.rank() > 0));
            if (ranks.rank() > 0) continue;

            std::vector<charge> expected;
            for (const double amount : counting<double>(2 * size_t(rows) * size_t(columns)))
                expected.push_back({amount, 0});
            const auto at = [n = rows, width = columns](int m, int i, int j) {
                return (size_t(m) * size_t(n) + size_t(i)) * size_t(width) + size_t(j);
            };
            for (int k = 0; k < passes; ++k) {
                const std::vector<charge> old = expected;
                for (int m = 0; m < 2; ++m)
                    for (int i = halo; i < rows - halo; ++i)
                        for (int j = halo; j < columns - halo; ++j)
                            expected[at(m, i, j)] = {old[at(m, i - halo, j - halo)].amount / 3 +
                                                         old[at(1 - m, i + halo, j + halo)].amount,
                                                     old[at(m, i + 1, j)].owner + 1};
            }
            CHECK(std::ranges::equal(found, expected,
                                     [](charge a, charge b) { return a.amount == b.amount && a.owner == b.owner; }));
        }
    });
}

TEST_CASE("sparse rows read the elements that their columns name") {
    cg_test::matrix<double> banded;
    for (int i = 0; i < 5000; ++i)
        banded.add_row({{std::max(i - 300, 0), 0.3}, {i, 1.0 / (i + 1)}, {std::min(i + 7, 4999), -0.7}});
    for (const cg_test::matrix<double>& a : {banded, cg_test::random_definite(900)}) {
        const reals whole = cg_test::random_vector(a.rows());
        for_each_team([&](const mpi::communicator& ranks) {
            const mpi::partition rows(ranks, std::ssize(whole));
            cg_test::matrix<double> own = own_rows(a, rows);
            const mpi::sparse_rows domain(rows, own.start, own.column);
            for (int& column : own.column) column = static_cast<int>(domain.place_of(column));
            mpi::array<double> x = spread(domain, whole), y(domain);
            mpi::loop(domain, x)
                .with(rows.first(), own.start, own.column, own.value, x, y)
                .run([](auto i, auto first, auto start, auto column, auto value, auto x, auto y) {
                    for (auto k : orime::range(start[i - first], start[i - first + 1])) y[i] += value[k] * x[column[k]];
                });
            CHECK_SAME(y.gather(), ranks.rank() == 0 ? a.times(whole) : reals());
            CHECK_ERROR(input_error, "has the column 77777", domain.place_of(77777));
        });
    }
}

TEST_CASE("rows are balanced by their entries, along leaves") {
    for_each_team([](const mpi::communicator& ranks) {
        const auto start_of = [](int64_t row) { return row * row; };
        const mpi::partition even(ranks, 100'000);
        integers start;
        for (int64_t row = even.first(); row <= even.last(); ++row)
            start.push_back(start_of(row) - start_of(even.first()));
        const mpi::partition rows = even.balanced(start);
        CHECK(rows.first() % 256 == 0);
        CHECK(static_cast<double>(start_of(rows.last()) - start_of(rows.first())) ==
              doctest::Approx(1e10 / ranks.size()).epsilon(0.03));
    });
}

TEST_CASE("a mistake on one rank is thrown on all") {
    for_each_team([](const mpi::communicator& ranks) {
        const bool is_last = ranks.rank() == ranks.size() - 1;
        CHECK_ERROR(device_error, "smoke", ranks.agree([&] {
            if (is_last) throw orime::device_error("smoke");
        }));
        CHECK_ERROR(input_error, "is -1", mpi::partition(ranks, is_last ? -1 : 5));
        if (ranks.size() > 1) CHECK_ERROR(input_error, "5 on one rank and 6", mpi::partition(ranks, is_last ? 6 : 5));
        CHECK_ERROR(device_error, "opencl:99",
                    mpi::grid(mpi::communicator(ranks.native(), is_last ? "opencl:99" : ""), orime::shape(9)));

        const mpi::grid line(ranks, orime::shape(9)), other(ranks, orime::shape(9));
        mpi::array<double> x(other);
        CHECK_ERROR(input_error, "another grid", mpi::loop(line, x));
        CHECK_ERROR(input_error, "shared among ranks", mpi::loop(other).sequential().with(x, 1.0).run(add_number));
    });
}

} // namespace

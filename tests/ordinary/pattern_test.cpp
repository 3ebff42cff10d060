// Reductions, scans, atomics, gangs, graphs and queues of ordinary kernels. Where the order of operations shows in the
// bits, each is compared with its traced twin.
#include "tests/ordinary/support.hpp"

#include "core/runtime/device/registry.hpp"
#include "core/runtime/jit/jit_planner.hpp"

#include <atomic>

namespace ordinary_test {
namespace {

struct moments {
    double sum = 0;
    int count = 0;

    moments operator+(const moments& other) const { return {sum + other.sum, count + other.count}; }
};

struct interval {
    float low, high;
};

double global_step = 1;

[[gnu::noinline]] orime::graph record_scaling(orime::array<double>& x, double factor) {
    return orime::record([&] {
        const double twice = 2 * factor;
        orime::loop(n).run([&](int i) { x[i] = factor * x[i] + twice; });
    });
}

} // namespace

TEST_CASE("an ordinary reduction has the bits of a traced one") {
    constexpr int many = 70'001;
    const reals x = random_numbers(5).doubles(many);
    CHECK(orime::loop(many).sum([&](int i) { return x[i]; }).get() == total(x).get());

    const auto [least, count, all] =
        orime::loop(many).reduce(std::tuple{orime::op::argmin, orime::op::sum, orime::op::logical_and},
                                 [&](int i) { return std::tuple{x[i], x[i] > 0, x[i] != 0}; });
    CHECK(least.get().index == std::ranges::min_element(x) - x.begin());
    CHECK(count.get() == std::ranges::count_if(x, [](double each) { return each > 0; }));
    CHECK(all.get());

    const moments both = orime::loop(many).sum([&](int i) { return moments{x[i], 1}; }).get();
    CHECK((both.sum == total(x).get() && both.count == many));
}

TEST_CASE("a reduction's kernel may update accumulators, which start at the identity in each iteration") {
    constexpr int many = 70'001;
    const reals x = random_numbers(5).doubles(many);
    const auto each = orime::loop(many);
    CHECK(each.sum([&](int i, double& sum) { sum += x[i]; }).get() == total(x).get());

    const auto [least, positive, any_zero] =
        each.reduce(std::tuple{orime::op::min, orime::op::sum, orime::op::logical_or},
                    [&](int i, double& low, int& count, int& found) {
                        if (x[i] == 0) found = 1;
                        if (x[i] <= 0) return;
                        if (x[i] < low) low = x[i];
                        for (int k = 0; k < 3; ++k) ++count;
                    });
    reals positives;
    std::ranges::copy_if(x, std::back_inserter(positives), [](double value) { return value > 0; });
    CHECK(least.get() == std::ranges::min(positives));
    CHECK(positive.get() == 3 * std::ssize(positives));
    CHECK(!any_zero.get());

    int twice = 0;
    const moments both = each.sum(orime::firstprivate([&, twice](int i, moments& own) mutable {
                                 twice += 2;
                                 own = own + moments{x[i], twice};
                             }))
                             .get();
    CHECK((both.sum == total(x).get() && both.count == 2 * many));

    const auto lower = [](int a, int b) { return std::min(a, b); };
    const auto first_above = [](int i, int j, int& first) {
        if (i * j > 20) first = 10 * i + j;
    };
    CHECK(orime::loop(9, 9).reduce(1000, lower, first_above).get() == 37);
    const auto add_lanes = [](orime::gang g, int t, int& sum) { sum += t * g.sum([](int lane) { return lane; }); };
    CHECK(orime::loop(4).gangs(8).sum(add_lanes).get() == 6 * 28);
}

TEST_CASE("a reduction takes an identity and a function that combines two structs") {
    const auto join = [](interval a, interval b) {
        if (b.low < a.low) a.low = b.low;
        a.high = std::max(a.high, b.high);
        return a;
    };
    const interval found = orime::loop(orime::range(3, 40, 4), 9)
                               .reduce(interval{1e9, -1e9}, join,
                                       [](int i, int j) {
                                           const auto value = static_cast<float>(i - j);
                                           return interval{value, value};
                                       })
                               .get();
    CHECK((found.low == -5 && found.high == 39));
}

TEST_CASE("items that make the same trips through a kernel's loops get what each would alone") {
    constexpr int rows = 3, columns = 301;
    int inner = 19;
    const reals a = random_numbers(7).doubles(size_t{rows} * 19), b = random_numbers(8).doubles(size_t{19} * columns);
    reals found(size_t{rows} * columns), expected = found;
    const auto kernel_for = [&](reals& c) {
        return [&](int i, int j) {
            const int at = i * columns + j;
            const double start = b[j] * i;
            double sum = start;
            for (int round = 0; round < i + 1; ++round) {
                for (int k = round; k < inner; ++k)
                    if (b[k * columns + j] > 0) sum += a[i * inner + k] * b[k * columns + j];
                c[at] += sum;
            }
            return sum > start ? at : 0;
        };
    };
    int64_t sum = 0;
    for (int k = 0; k < rows * columns; ++k)
        sum += k % columns == 0 ? 0 : kernel_for(expected)(k / columns, k % columns);
    CHECK(orime::loop(rows, orime::range(1, columns)).sum(kernel_for(found)).get() == sum);
    CHECK_SAME(found, expected);
}

TEST_CASE("an ordinary kernel scans") {
    std::vector<int> starts(n);
    const int end = orime::loop(n).exclusive_scan(starts, [](int i) { return i % 5 - 1; }).get();
    int sum = 0;
    for (int i = 0; i < n; sum += i++ % 5 - 1) REQUIRE(starts[i] == sum);
    CHECK(end == sum);
}

TEST_CASE("atomics are Orime's, or those of std::atomic_ref") {
    std::vector<int> counts(8), extremes{0, 0}, tickets(1), owners(n, -1);
    reals sums(2);
    orime::loop(n).run([&](int i) {
        orime::atomic_add(counts[i % 4], 1);
        orime::atomic_min(extremes[0], -i);
        std::atomic_ref(counts[4 + i % 4]) += 2;
        std::atomic_ref(sums[i % 2]).fetch_add(0.5);
        owners[std::atomic_ref(tickets[0])++] = i;
        const std::atomic_ref most(extremes[1]);
        for (int seen = most.load(); seen < i && !most.compare_exchange_weak(seen, i);) {
        }
    });
    CHECK(counts == std::vector{51, 51, 51, 50, 102, 102, 102, 100});
    CHECK(extremes == std::vector{1 - n, n - 1});
    CHECK_SAME(sums, {51, 50.5});
    std::ranges::sort(owners);
    CHECK(owners == counting<int>(n));
}

TEST_CASE("the lanes of an ordinary gang share arrays, keep their own values and reduce") {
    constexpr int lanes = 32;
    constexpr int gangs = 5;
    const reals x = random_numbers(6).doubles(size_t{lanes} * gangs);
    reals found(x.size()), sums(gangs), traced_sums(gangs);
    orime::loop(gangs).gangs(lanes).run([&](orime::gang g, int t) {
        auto tile = orime::shared<double, lanes>(g);
        auto own = orime::per_lane(g, 1.0);
        double plain[lanes];
        g.each([&](int lane) {
            double scratch[3] = {1, 2, 3};
            scratch[lane % 3] = x[t * lanes + lane];
            tile[lane] += scratch[lane / 3 % 3];
            plain[lane] = lane;
        });
        for (int round = 0; round < t; ++round) g.each([&](int lane) { own[lane] += tile[(lane + round) % lanes]; });
        g.each([&](int lane) {
            if (lane != 4) found[t * lanes + lane] = own[lane] + plain[lanes - 1 - lane];
        });
        sums[t] = g.sum([&](int lane) { return x[t * lanes + lane]; });
    });
    for (int k = 0; k < lanes * gangs; ++k) {
        double own = 1;
        for (int round = 0; round < k / lanes; ++round) {
            const int other = (k + round) % lanes;
            own += other % 3 == other / 3 % 3 ? x[k / lanes * lanes + other] : other / 3 % 3 + 1;
        }
        REQUIRE(found[k] == (k % lanes == 4 ? 0 : own + (lanes - 1 - k % lanes)));
    }
    orime::loop(gangs).gangs(lanes).with(x, traced_sums).run([](auto g, auto t, auto x, auto sums) {
        sums[t] = g.sum([&](auto lane) { return x[t * 32 + lane]; });
    });
    CHECK_SAME(sums, traced_sums);
}

TEST_CASE("an ordinary gang has workers, and its values can be reduced") {
    std::vector<int64_t> rows(12);
    const int64_t most = orime::loop(3)
                             .gangs(4, 8)
                             .reduce(orime::op::max,
                                     [&](orime::gang g, int t) {
                                         g.workers([&](orime::gang worker, int row) {
                                             rows[4 * t + row] = worker.sum([&](int lane) { return lane * row + t; });
                                         });
                                         return g.max([&](int row, int lane) { return row * lane + t; });
                                     })
                             .get();
    for (int k = 0; k < 12; ++k) CHECK(rows[k] == 28 * (k % 4) + 8 * (k / 4));
    CHECK(most == 23);
}

TEST_CASE("ordinary and traced kernels stand in one graph, and on a queue") {
    orime::array<double> x(n), y(n);
    orime::scalar<double> norm;
    const orime::graph step = orime::record([&] {
        orime::loop(n).run([&](int i) { x[i] += i; });
        orime::loop(n).with(x, y).run([](auto i, auto x, auto y) { y[i] = 2 * x[i]; });
        norm = orime::loop(n).sum([&](int i) { return y[i]; });
    });
    for (int k = 0; k < 3; ++k) step.run();
    CHECK(norm.get() == 3.0 * n * (n - 1));

    const orime::queue side;
    double factor = 2;
    orime::loop(n).on(side).run([&](int i) { y[i] *= factor; });
    factor = 100;
    CHECK(y.read()[4] == 48);
}

TEST_CASE("a graph never runs an ordinary kernel on a stale number") {
    orime::array<double> x(n);
    double step = 10;
    const auto add_both = [&] { orime::loop(n).run([&](int i) { x[i] += global_step + step; }); };
    global_step = 1;
    const orime::graph pass = orime::record(add_both);
    pass.run();
    global_step = 2;
    pass.run();
    step = 20;
    CHECK_ERROR(input_error, "\"step\" has changed", pass.run());
    CHECK(x.read()[0] == 23);

    // The variables of a call that has ended stay as they were, and so do those that the recording itself sets.
    const std::array scalings{record_scaling(x, 2), record_scaling(x, 3)};
    const orime::graph sweep = orime::record([&] {
        for (const double next : {100.0, 200.0}) {
            step = next;
            add_both();
        }
    });
    for (const orime::graph& each : {scalings[0], scalings[1], sweep}) each.run();
    CHECK(x.read()[0] == (23 * 2 + 4) * 3 + 6 + 304);
}

TEST_CASE("ordinary kernels in a graph are fused, or made resident") {
    for (const int count : {n, 700'001}) {
        orime::array<double> x(count), y(count);
        orime::scalar<bool> done;
        const auto each = orime::loop(count);
        const orime::graph step = orime::record([&] {
            each.run([&](int i) { x[i] += 1; });
            each.run([&](unsigned i) { y[i] = x[i]; });
            done = each.sum([&](size_t i) { return y[i]; }) >= 5.0 * count;
        });
        CHECK(step.run_until(done, 100).iterations == 5);
        if (runs_on_host()) return;
    }
    using orime::detail::kernel_key;
    const auto& planner = dynamic_cast<orime::detail::jit_planner&>(orime::detail::default_device().planner());
    bool is_fused = false;
    bool is_resident = false;
    for (const auto& [key, unused] : planner.kernels().all()) {
        if (key.kernels.empty() || key.kernels[0]->code().lifted == nullptr) continue;
        is_fused |= key.fused > 0;
        is_resident |= key.what == kernel_key::phase::persistent;
    }
    CHECK((is_fused && is_resident));
}

} // namespace ordinary_test

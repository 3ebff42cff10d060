// overheads_benchmark [--only ROW] DEVICE...: times the runtime's own work, and prints tab-separated lines for
// overheads.py. It uses only the first release's API, so that it can be built against any version.
#include "../harness/program.hpp"
#include "../harness/timing.hpp"

#include <orime/orime.hpp>

namespace {

template <class Launch>
void time_row(harness::row_runner& runner, std::string_view row, int rounds, const Launch& launch) {
    runner.attempt(row, [&] {
        const double best = harness::best_times({{harness::repeated(launch, orime::wait), {}}}, rounds)[0];
        harness::print(runner.device(), row, "microseconds", 1e3 * best);
    });
}

constexpr auto add = [](auto i, auto a, auto b, auto c) { c[i] = a[i] + b[i]; };
constexpr auto smooth = [](auto i, auto j, auto u, auto next) {
    next(i, j) = 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
};
constexpr auto transform = [](auto i, auto a, auto b, auto c) {
    c[i] = orime::exp(a[i]) * orime::erfc(b[i]) + orime::log(a[i] + 2.0);
};

/// Times loops of one iteration, whose cost is almost all overhead.
void time_launches(harness::row_runner& runner) {
    constexpr int rounds = 60;
    const auto one = orime::loop(1).on(runner.device());
    orime::array<double> a(1), b(1), c(1);
    time_row(runner, "add", rounds, [&] { one.with(a, b, c).run(add); });
    time_row(runner, "functions", rounds, [&] { one.with(a, b, c).run(transform); });

    orime::array<double, orime::automatic, 2> u(orime::shape(3, 3)), next(orime::shape(3, 3));
    const auto middle = orime::loop(orime::range(1, 2), orime::range(1, 2)).on(runner.device());
    time_row(runner, "stencil", rounds, [&] { middle.with(u, next).run(smooth); });

    std::vector<double> x(1), y(1), z(1);
    const orime::data_region region(runner.device(), orime::copyin(x), orime::copyin(y), orime::copy(z));
    time_row(runner, "add_in_region", rounds, [&] { one.with(x, y, z).run(add); });
}

/// Times entering a region, running one loop that changes every element, and leaving the region.
template <class Memory>
void time_region(harness::row_runner& runner, std::string_view row, std::size_t bytes,
                 typename Memory::allocator_type from) {
    if (!runner.only().empty() && runner.only() != row) return;
    Memory x(bytes / sizeof(double), 1.5, from);
    time_row(runner, row, 7, [&] {
        const orime::data_region region(runner.device(), orime::copy(x));
        orime::loop(x.size()).on(runner.device()).with(x).run([](auto i, auto y) { y[i] += 1.0; });
    });
}

void time_device(harness::row_runner& runner) {
    using pinned = orime::pinned_allocator<double>;
    time_launches(runner);
    time_region<std::vector<double>>(runner, "region_1MiB", 1 << 20, {});
    time_region<std::vector<double>>(runner, "region_16MiB", 16 << 20, {});
    time_region<std::vector<double>>(runner, "region_1GiB", 1 << 30, {});
    time_region<std::vector<double, pinned>>(runner, "pinned_region_1GiB", 1 << 30, pinned(runner.device()));
}

} // namespace

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, time_device); }

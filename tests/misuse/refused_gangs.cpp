// Code that must not compile. The first error in the lines after each "error:" comment must hold that text.
#include <orime/orime.hpp>

void misuse(std::vector<double>& data) {
    const auto each = orime::loop(data.size()).with(data);
    const auto gangs = each.gangs(32);

    // error: bind it with auto&
    gangs.run([](auto gang, auto, auto) {
        auto tile = orime::shared<double, 32>(gang);
        auto copy = tile;
    });
    // error: bind it with auto&
    gangs.run([](auto gang, auto, auto) {
        auto own = orime::per_lane(gang, 0.0);
        auto copy = own;
    });
    // error: one index for each dimension
    gangs.run([](auto gang, auto, auto) { orime::shared<double, 4, 8>(gang)[0] = 0; });
    // error: .gangs(workers, lanes)
    gangs.run([](auto gang, auto, auto) { gang.workers([](auto, auto) {}); });
    // error: the last number in .gangs
    static_cast<void>(gangs.vector_length(32));
    // error: has no scan
    gangs.exclusive_scan(data, [](auto, auto i, auto x) { return x[i]; });
    // error: at most 8 KiB
    each.run([](auto i, auto) { orime::local_array<double, 2000>(i)[0] = 0; });
    // error: static constexpr
    each.run([](auto i, auto x) { x[i] = orime::table(i, std::array{1.0, 2.0})[i]; });
    // error: at most 8 values
    each.run([](auto i, auto) { orime::print("", i, i, i, i, i, i, i, i, i); });
}

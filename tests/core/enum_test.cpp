// Enums are numbers, wherever C++ takes them.
#include "support.hpp"

using namespace core_test;

namespace enum_test {

enum axis { across, up, axes };
enum charge : std::int8_t { negative = -1, neutral, positive };
enum class phase : std::uint16_t { solid, fluid = 40'000 };

struct site {
    axis along;
    charge sign;
    phase state;
    double flow[axes];
};
ORIME_RECORD(site, along, sign, state, flow);

TEST_CASE("enums are subscripts, operands, bounds, extents, arguments and fields") {
    constexpr auto kernel = [](auto i, auto p, auto chosen, auto m) {
        const auto old = orime::load(p[i]);
        p[i].flow[up] = old.flow[across] + old.flow[old.along] + (old.along - axes) + orime::abs(old.sign);
        for (auto k : orime::range(negative, axes)) p[i].flow[across] += orime::cast<double>(k * chosen);
        p[i].along = orime::select(old.along == chosen, across, up);
        orime::when((old.state > phase::solid) & (old.sign < neutral), [&] { p[i].sign = positive; });
        p[i].state = orime::cast<phase>(i);
        m(i, up) = orime::min(i - 1, up);
    };
    const std::vector<site> start{{up, negative, phase::fluid, {1, 2}},
                                  {across, negative, phase::solid, {3, 4}},
                                  {up, neutral, phase::fluid, {5, 6}}};
    orime::array<site, orime::soa> p(start);
    integers m(6);
    orime::loop(3).with(p, up, orime::shaped(m, 3, axes)).run(kernel);
    CHECK(orime::loop(axes).with(m).sum(element).get() == -1);
    reals found;
    for (const site& next : p.read())
        found.insert(found.end(), {next.flow[0], next.flow[1], static_cast<double>(next.along),
                                   static_cast<double>(next.sign), static_cast<double>(next.state)});
    CHECK_SAME(found, {1, 3, 0, 1, 0, 3, 5, 1, -1, 1, 5, 10, 0, 0, 2});
    CHECK_SAME(m, {0, -1, 0, 0, 0, 1});
}

TEST_CASE("enums are reduced as integers") {
    const std::vector<charge> signs(300, negative);
    const auto [sum, most, first] =
        orime::loop(300).with(signs).reduce(std::tuple(orime::op::sum, orime::op::max, orime::op::argmin),
                                            [](auto i, auto x) { return std::tuple(x[i], x[i], up); });
    CHECK(sum.get() == -300);
    CHECK(most.get() == -1);
    CHECK(first.get().value == 1);
}

} // namespace enum_test

#include "tests/check/support.hpp"

using namespace core_test;

namespace {

struct sample {
    float weight;
    int counts[3];
};

constexpr auto read_next = [](auto i, auto x, auto shift) { return x[i + shift]; };

} // namespace

ORIME_RECORD(sample, weight, counts);

TEST_CASE("check names the loop, its line, the array, the element and the iteration") {
    const int line = __LINE__;
    orime::array<double> x(10);
    x.set_name("pressure");
    const doctest::String said =
        finding([&] { orime::loop(10).named("shift").on(checker()).with(x, 1).sum(read_next); });
    CHECK(std::string(said.c_str()) ==
          fmt::format("the loop \"shift\" at {0}:{1} reads element 10 of array 1 (the array \"pressure\" at "
                      "{0}:{2}) in iteration 9, which is out of bounds: the array has 10 elements",
                      __FILE__, line + 4, line + 1));
    CHECK(orime::loop(10).on(checker()).with(x, 0).sum(read_next).get() == 0);
}

TEST_CASE("check finds an index out of bounds, even where the memory exists") {
    reals x(12);
    CHECK_FINDS("element -1 of array 1 in iteration 0",
                orime::loop(2).on(checker()).with(std::span(x).subspan(4, 4), -1).sum(read_next));
    CHECK_FINDS("writes element (0, 4) of array 1 in iteration (0, 3), which is out of bounds: the array has 3 x 4",
                orime::loop(2, 4).on(checker()).with(orime::shaped(x, 3, 4)).run([](auto i, auto j, auto m) {
                    m(i, j + 1) = 1.0;
                }));
    orime::array<sample, orime::soa> samples(4);
    CHECK_FINDS("takes item 3 of the fixed array at field 1 of element 3",
                orime::loop(4).on(checker()).with(samples).run([](auto i, auto s) { s[i].counts[i] = 1; }));
    CHECK_FINDS("element 4 of local array 1 in iteration 4",
                orime::loop(5).on(checker()).sum([](auto i) { return orime::local_array<int, 4>(i)[i]; }));
    CHECK_FINDS("element 8 of shared array 1 in lane 7 of gang 0",
                orime::loop(1).gangs(8).on(checker()).run([](auto gang, auto) {
                    auto tile = orime::shared<int, 8>(gang);
                    gang.each([&](auto lane) { tile[lane + 1] = 1; });
                }));
}

TEST_CASE("check finds the arithmetic that C++ leaves undefined") {
    const auto combine = [](auto, auto which, auto a, auto b) {
        auto result = orime::local(a, 0);
        orime::when(which == '+', [&] { result = a + b; });
        orime::when(which == '-', [&] { result = -a; });
        orime::when(which == '*', [&] { result = a * b; });
        orime::when(which == '/', [&] { result = a / b; });
        orime::when(which == '%', [&] { result = a % b; });
        orime::when(which == '<', [&] { result = a << b; });
        orime::when(which == 'u',
                    [&] { result = orime::cast<int>(orime::cast<unsigned>(a) * orime::cast<unsigned>(b)); });
        orime::when(which == 'f', [&] { result = static_cast<decltype(a)>(a * 2.0); });
        return result;
    };
    const auto run = [&](char which, int a, int b) {
        return orime::loop(1).on(checker()).with(which, a, b).sum(combine).get();
    };
    CHECK_FINDS("overflows a signed integer of 32 bits with 2147483647 + 1 in iteration 0", run('+', INT32_MAX, 1));
    CHECK_FINDS("with 0 - -2147483648", run('-', INT32_MIN, 0));
    CHECK_FINDS("with 65536 * 32768", run('*', 65536, 32768));
    CHECK_FINDS("with -2147483648 / -1", run('/', INT32_MIN, -1));
    CHECK_FINDS("divides an integer by zero, in 7 / 0", run('/', 7, 0));
    CHECK_FINDS("in 7 % 0", run('%', 7, 0));
    CHECK_FINDS("shifts an integer of 32 bits by 32", run('<', 1, 32));
    CHECK_FINDS("by -1", run('<', 1, -1));
    CHECK_FINDS("converts 2147483648 to an integer of 32 bits", run('f', 1 << 30, 0));
    CHECK(run('*', -65536, 32768) == INT32_MIN);
    CHECK(run('f', -(1 << 30), 0) == INT32_MIN);
    CHECK(run('u', 65536, 65536) == 0);
    CHECK(run('<', 1, 31) == INT32_MIN);

    CHECK_FINDS("as it combines two results",
                orime::loop(2).on(checker()).with(INT64_MAX).sum([](auto, auto a) { return a; }));
    CHECK_FINDS("scalar arithmetic divides an integer by zero",
                static_cast<void>(1 / orime::loop(1).on(checker()).with('+', 0, 0).sum(combine)));
}

TEST_CASE("check finds a kernel whose two forms differ") {
    // Neither tracing nor made-up items repeat the loop often enough to see this counter matter.
    constexpr auto late = [](auto passes) {
        int counter = 0;
        for ([[maybe_unused]] auto k : orime::range(0, passes)) ++counter;
        return orime::local(passes, counter > 1'000'000 ? 1.0 : 2.0);
    };
    reals x(3);
    CHECK_FINDS("gives 1 for element 2 of array 1 in iteration 2 natively, but 2 when traced",
                orime::loop(3).on(checker()).with(x).run([](auto i, auto y) { y[i] = decltype(late){}(i * 600'000); }));
    CHECK_FINDS("gives 5 for its result natively, but 6 when traced",
                orime::loop(3).on(checker()).sum([](auto i) { return decltype(late){}(i * 600'000); }));
}

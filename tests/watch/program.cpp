// What the tests of the environment's reports and of orime::print run. The argument chooses a scene.
#include <orime/orime.hpp>

#include <iostream>
#include <map>
#include <vector>

namespace {

constexpr auto add_to = [](auto i, auto x, auto y) { y[i] += x[i]; };

void copies() {
    const std::vector<double> x(1000, 1.0);
    std::vector<double> y(1000);
    for (int pass = 0; pass < 5; ++pass) orime::loop(1000).named("again").with(x, y).run(add_to);

    orime::array<double> sums(1000);
    sums.set_name("sums");
    const orime::queue queue;
    const orime::data_region region(orime::copyin(y).named("kept"));
    const orime::graph pass = orime::record(
        [&] { orime::loop(1000).named("\"quoted\"\\\n\xff").on(queue).with(std::as_const(y), sums).run(add_to); });
    pass.run_until(false, 3);
    queue.wait();
    std::cout << sums.read()[0] << '\n';
}

void transpose() {
    std::vector<float> a(64 * 32);
    std::vector<float> b(a.size());
    const auto matrices = orime::loop(64, 32).with(orime::shaped(a, 64, 32), orime::shaped(b, 32, 64), a);
    for (int pass = 0; pass < 2; ++pass) matrices.run([](auto i, auto j, auto a, auto b, auto) { b(j, i) = a(i, j); });
}

void vectors() {
    std::vector<double> x(64, 1.5);
    const auto both = orime::loop(32).with(x);
    both.named("streams").run([](auto i, auto x) {
        const auto product = x[i] * x[i];
        x[i] = product + 1;
        x[x.size() / 2 + i] = product - 1;
    });
    both.named("atomics").run([](auto, auto x) { orime::atomic_add(x[0], 1.0); });
    both.named("search").run(
        [](auto i, auto x) { orime::repeat_while([&] { return x[i] < 9; }, [&] { x[i] *= x[i]; }); });
}

void print() {
    orime::loop(2).sequential().with(0.1, std::int8_t{-5}).run([](auto i, auto x, auto small) {
        orime::print("{} {:.3f} {} {} {:#x} {} \"%s\" {{}}\n", i, x, orime::cast<float>(x), small,
                     ~orime::cast<std::uint64_t>(i), i > 0);
        orime::when(i == 1, [] { orime::print("last\n"); });
    });
    const orime::graph pass = orime::record([] {
        orime::loop(1).gangs(3).run([](auto gang, auto) {
            orime::print("gang of {}\n", gang.size());
            gang.each([](auto lane) { orime::when(lane == 2, [&] { orime::print("lane {}\n", lane); }); });
        });
    });
    pass.run_until(false, 2);
}

void print_much() {
    orime::loop(70'000).run([](auto i) { orime::print("{}\n", i); });
}

void print_badly() {
    orime::loop(1).run([](auto i) { orime::print("{} {}\n", i); });
}

void lose_result() {
    const std::vector<double> x(4, 1.0);
    std::vector<double> y(4);
    const orime::data_region region(orime::copyin(y));
    orime::loop(4).with(x, y).run(add_to);
    std::cout << "finished\n";
}

} // namespace

int main(int argc, char** argv) try {
    const std::map<std::string, void (*)()> scenes{
        {"copies", copies}, {"transpose", transpose},   {"vectors", vectors},        {"lose_result", lose_result},
        {"print", print},   {"print_much", print_much}, {"print_badly", print_badly}};
    scenes.at(argc == 2 ? argv[1] : "")();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}

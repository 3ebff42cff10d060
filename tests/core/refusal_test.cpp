// Kernels that compile, but whose two forms would disagree. Every device refuses them, before they run.
#include "support.hpp"

#include <optional>

using namespace core_test;

namespace {

template <class Kernel>
void check_refused(const char* remedy, Kernel kernel) {
    integers out(4, 7);
    for (int launch = 0; launch < 3; ++launch) CHECK_ERROR(kernel_error, remedy, orime::loop(4).with(out).run(kernel));
    CHECK_SAME(out, integers(4, 7));
}

int setting = 1;
int calls = 0;
double work_done = 0;
[[maybe_unused]] struct {
    double field[1 << 18];
    int sweeps;
} simulation;

} // namespace

TEST_CASE("a plain variable that changes under a condition is refused") {
    check_refused("orime::local", [](auto i, auto out) {
        int flag = 0;
        orime::when(i > 1, [&] { flag = 1; });
        out[i] = flag;
    });
    check_refused("orime::local", [](auto i, auto out) {
        int flag = 0;
        orime::when(i > 1, [&] { flag = 1; }, [&] { flag = 2; });
        out[i] = flag;
    });
    // Skipping either body alone changes nothing.
    check_refused("orime::local", [](auto i, auto out) {
        bool flag = false;
        orime::when(i == 1, [&] { flag = true; });
        orime::when(i == 2, [&] { flag = true; });
        out[i] = flag;
    });
    // Skipping both bodies changes nothing.
    check_refused("orime::local", [](auto i, auto out) {
        int depth = 0;
        orime::when(i > 0, [&] { ++depth; });
        orime::when(i > 1, [&] { --depth; });
        out[i] = depth;
    });
    // Only the other arm sees it.
    check_refused("orime::local", [](auto i, auto out) {
        int flag = 0;
        orime::when(i > 1, [&] { flag = 1; }, [&] { out[i] = flag; });
    });
    check_refused("orime::local", [](auto i, auto out) {
        int calls = 0;
        out[i] = orime::select(i > 1, [&] { return ++calls; }, 0);
        out[i] += calls;
    });
}

TEST_CASE("a plain variable that changes in a loop is refused") {
    check_refused("orime::local", [](auto i, auto out) {
        int count = 0;
        for ([[maybe_unused]] auto k : orime::range(0, i)) ++count;
        out[i] = count;
    });
    // Only the next pass sees it.
    check_refused("orime::local", [](auto i, auto out) {
        int sign = 1;
        for (auto k : orime::range(0, i)) {
            out[i] += sign * k;
            sign = -sign;
        }
    });
    check_refused("orime::local", [](auto i, auto out) {
        int step = 1;
        orime::repeat_while([&] { return out[i] < 100; }, [&] { out[i] += step++; });
    });
    // Only a later pass sees it.
    check_refused("orime::local", [](auto i, auto out) {
        int count = 0;
        for (auto k : orime::range(0, i))
            if (++count % 3 == 0) out[i] += k;
    });
    check_refused("orime::local", [](auto i, auto out) {
        int count = 0;
        for ([[maybe_unused]] auto k : orime::range(0, i)) ++count;
        out[i] = count > 2;
    });
}

TEST_CASE("choosing an array under a condition is refused") {
    integers x(4);
    integers y(4);
    CHECK_ERROR(kernel_error, "orime::local", orime::loop(4).with(x, y).run([](auto i, auto a, auto b) {
        auto* target = &a;
        orime::when(i > 1, [&] { target = &b; });
        (*target)[i] = 1;
    }));
    CHECK_ERROR(kernel_error, "orime::local", orime::loop(4).with(x, y).run([](auto i, auto a, auto b) {
        orime::when(i > 1, [&] { std::swap(a, b); });
        a[i] = 1;
    }));
}

TEST_CASE("plain variables that stay within one body are allowed") {
    integers x(4);
    orime::loop(4).with(x).run([](auto i, auto out) {
        int weight = 1;
        weight *= 10;
        for (auto k : orime::range(0, i)) {
            int terms = 0;
            for (int power = 1; power < 100; power *= 2) {
                if (power > 4) break;
                ++terms;
            }
            out[i] += k * weight + terms;
        }
    });
    CHECK_SAME(x, {0, 3, 16, 39});
}

TEST_CASE("leaving a traced loop early is refused") {
    check_refused("break or return", [](auto i, auto out) {
        for (auto k : orime::range(0, i)) {
            out[i] = k;
            break;
        }
    });
    check_refused("break or return", [](auto i, auto out) {
        for (auto k : orime::range(0, i)) {
            out[i] = k;
            return;
        }
        out[i] = 0;
    });
}

TEST_CASE("a value that leaves the body that made it is refused") {
    check_refused("outside the orime::when", [](auto i, auto out) {
        std::optional<decltype(i)> kept;
        orime::when(i > 1, [&] { kept.emplace(i + 1); });
        out[i] = kept.value_or(i);
    });
}

TEST_CASE("a loop with constant bounds that unrolls too far is refused") {
    check_refused("pass the bound as an argument", [](auto i, auto out) {
        for (auto k : orime::range(0, 1'000'000)) out[i] += k;
    });
}

TEST_CASE("a kernel that uses the host's side of Orime is refused") {
    check_refused("cannot start a loop", [](auto, auto) { orime::loop(2).run([](auto) {}); });
    static const orime::scalar<int64_t> on_host = 3;
    check_refused(".with(", [](auto i, auto out) { out[i] = on_host.get(); });
}

TEST_CASE("a kernel sees a global as it is at each launch, until it has changed too often") {
    integers x(2);
    const integers source(2, 100);
    const auto launch = [&](int64_t items) {
        orime::loop(items).with(x, source).run([](auto i, auto out, auto more) {
            out[i] += setting;
            if (setting == 2) out[i] += more[i];
        });
    };
    for (int count = 0; count < 12; ++count) {
        setting = count == 10 ? 2 : 1;
        launch(2);
    }
    CHECK_SAME(x, {113, 113});
    {
        const orime::data_region region(orime::copy(x), orime::copyin(source));
        const orime::graph step = orime::record([&] { launch(2); });
        for (const int value : {1, 2, 1}) setting = value, step.run();
    }
    CHECK_SAME(x, {217, 217});

    for (setting = 3; setting <= 32; ++setting) launch(0);
    CHECK_ERROR(kernel_error, "pass the value through .with(", launch(2));
    setting = 1;
    launch(2);
    CHECK_SAME(x, {218, 218});
}

TEST_CASE("a kernel with state of its own is refused") {
    check_refused("replace rand()", [](auto i, auto out) { out[i] = std::rand() % 2; }); // NOLINT
    check_refused("each time that it is called", [](auto i, auto out) { out[i] = calls++; });
    check_refused("changes a global", [](auto i, auto out) { out[i] = 0, ++calls; });
    check_refused("changes a global", [](auto i, auto out) { out[i] = 0, work_done += 0.25; });
#if defined(__x86_64__) && defined(__PIE__) // Elsewhere, only the first MiB of a program's variables is watched.
    check_refused("changes a global", [](auto i, auto out) { out[i] = 0, ++simulation.sweeps; });
#endif
    check_refused("cannot set a global", [](auto i, auto out) { orime::when(out[i] < 0, [] { calls = 1; }); });
}

TEST_CASE("a kernel whose two forms differ is refused") {
    check_refused("type trait or sizeof", [](auto i, auto out) { out[i] = sizeof(out[i]); });
    check_refused("orime::local", [](auto i, auto out) {
        int count = 0;
        for (auto k : orime::range(0, out[i]))
            if (++count % 1000 == 0) out[i] += k;
    });
}

TEST_CASE("an assignment to a scalar argument is refused if nothing reads it") {
    integers x = {0, 5};
    const orime::scalar<int64_t> limit = 3;
    const auto each = orime::loop(2).with(x, limit);
    CHECK_ERROR(kernel_error, "scalar argument", each.run([](auto i, auto y, auto sum) { sum += y[i]; }));
    CHECK_ERROR(kernel_error, "scalar argument",
                each.run([](auto i, auto y, auto most) { orime::when(y[i] > most, [&] { most = y[i]; }); }));
    CHECK_ERROR(kernel_error, "a number", orime::loop(2).with(0L).run([](auto i, auto& last) { last = i; }));
    each.run([](auto i, auto y, auto most) {
        orime::when(y[i] > most, [&] { most = y[i]; });
        y[i] = most;
    });
    CHECK_SAME(x, {3, 5});
}

TEST_CASE("a reduction that does not commute is refused") {
    const integers x = {0, 11, 22};
    constexpr auto first_nonzero = [](auto a, auto b) { return orime::select(a != 0, a, b); };
    constexpr auto add_square = [](auto a, auto b) { return a + b * b; };
    CHECK_ERROR(kernel_error, "does not commute", orime::loop(3).with(x).reduce(int64_t{0}, first_nonzero, element));
    CHECK_ERROR(kernel_error, "does not commute", orime::loop(3).with(x).reduce(0.0, add_square, element));
    constexpr auto mean = [](auto a, auto b) { return (a + b) / 2; };
    CHECK_ERROR(kernel_error, "not associative", orime::loop(3).with(x).reduce(0.0, mean, element));
}

TEST_CASE("reductions, their operations and recorded loops are checked too") {
    constexpr auto flagged = [](auto i) {
        int flag = 0;
        orime::when(i > 1, [&] { flag = 1; });
        return flag;
    };
    CHECK_ERROR(kernel_error, "\"count\" at " __FILE__, orime::loop(4).named("count").sum(flagged));
    CHECK_ERROR(kernel_error, "orime::local", orime::loop(0).sum(flagged));
    CHECK_ERROR(kernel_error, "orime::local", orime::record([&] { orime::loop(4).sum(flagged); }));
    constexpr auto larger = [](auto a, auto b) {
        bool second = false;
        orime::when(a < b, [&] { second = true; });
        return second ? b : a;
    };
    CHECK_ERROR(kernel_error, "orime::local", orime::loop(4).reduce(0, larger, [](auto i) { return i; }));
}

TEST_CASE("an exception from a kernel reaches the caller, and the next loop works") {
    reals x(1);
    CHECK_THROWS_AS(orime::loop(1).run([](auto i) { orime::when(i >= 0, [] { throw std::logic_error("thrown"); }); }),
                    std::logic_error);
    add(x, 1.0);
    CHECK(x[0] == 1.0);
}

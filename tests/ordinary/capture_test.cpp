// What an ordinary kernel finds by itself: numbers, containers, arrays in every layout, scalars and raw pointers.
#include "tests/ordinary/support.hpp"

#include <array>
#include <memory>
#include <span>

ORIME_RECORD(ordinary_test::particle, x, v, kind, is_alive, id);

namespace ordinary_test {
namespace {

double global_gain = 2;
double global_table[n];
reals global_vector;

struct settings {
    double dt = 0.125;
    std::array<int, 3> steps = {1, 2, 3};
    const settings* fallback = nullptr;
};

class simulation {
public:
    void step() {
        orime::loop(n).run([this](int i) { u_[i] += options_.dt * rate(i); });
    }
    void step_on_host() {
        for (int i = 0; i < n; ++i) u_[i] += options_.dt * rate(i);
    }
    void slow_down() { options_.dt /= 2; }
    [[nodiscard]] const reals& u() const { return u_; }

private:
    [[nodiscard]] double rate(int i) const {
        return fields_[1][i] * options_.steps[i % 3] + static_cast<double>(u_.size()) + (*owned_)[i];
    }

    settings options_;
    reals u_ = reals(n, 1);
    std::vector<reals> fields_{reals(), counting<double>(n)};
    std::unique_ptr<reals> owned_ = std::make_unique<reals>(n, 0.5);
};

struct unlisted {
    short tag;
    double values[2];

    friend bool operator==(const unlisted&, const unlisted&) = default;
};

struct [[gnu::packed]] packed_cell {
    char kind;
    double value;

    friend bool operator==(const packed_cell& a, const packed_cell& b) {
        return a.kind == b.kind && a.value == b.value;
    }
};

/// A view as simulations write them, and a kernel that is no lambda.
struct scale_row {
    double* const* rows;
    double factor;

    void operator()(int i) const { rows[1][i] = factor * rows[0][i]; }
};

template <class Layout>
void check_particles_in() {
    std::vector<particle> expected = some_particles();
    orime::array<particle, Layout> all(expected);
    const auto advance = [](particle& p, int i) {
        if (!p.is_alive) p = particle{.kind = 9, .id = i};
        p.push(0.5);
        p.v[i % 3] += static_cast<float>(p.energy());
    };
    orime::loop(n).run([&](int i) { advance(all[i], i); });
    for (int i = 0; i < n; ++i) advance(expected[i], i);
    CHECK(std::ranges::equal(all.read(), expected));
}

} // namespace

TEST_CASE("a number is read afresh at each launch, by whatever way the kernel reaches it") {
    double by_reference = 1;
    settings options;
    const settings& alias = options;
    for (int launch = 0; launch < 3; ++launch) {
        const auto by_value = static_cast<float>(launch);
        const std::array copied{by_reference, 2.0, 5.0 * launch};
        CHECK_AS_ON_HOST([=, &by_reference, &alias](int i) {
            return by_value + by_reference * i + global_gain * alias.dt + alias.steps[i % 3] + copied[i % 3];
        });
        by_reference += 0.5;
        global_gain *= 3;
        options.steps[1] += 7;
    }
}

TEST_CASE("a pointer that a loop sets may lead into a captured struct") {
    const settings first, second{.steps = {7, 8, 9}};
    CHECK_AS_ON_HOST([&](int i) {
        const settings* chosen = &first;
        int sum = 0;
        for (int k = 0; k < i; ++k) {
            sum += chosen->steps[k % 3];
            if (k == 5) chosen = &second;
        }
        return sum;
    });
}

TEST_CASE("a member function's kernel reaches the object's numbers and containers") {
    simulation found, expected;
    for (int step = 0; step < 3; ++step) {
        found.step();
        expected.step_on_host();
        found.slow_down();
        expected.slow_down();
    }
    CHECK_SAME(found.u(), expected.u());
}

TEST_CASE("the host follows a pointer only if the kernel's own conditions would") {
    settings options;
    const settings other{.dt = 7};
    bool is_valid = false;
    const auto* wild = reinterpret_cast<const settings*>(0xdead0000); // NOLINT(performance-no-int-to-ptr)
    const auto kernel = [&](int i) {
        return (options.fallback != nullptr ? options.fallback->dt : i) + (is_valid ? wild->dt : 0);
    };
    CHECK_AS_ON_HOST(kernel);
    options.fallback = wild = &other;
    is_valid = true;
    CHECK_AS_ON_HOST(kernel);
}

TEST_CASE("vectors, spans, std::arrays and C arrays are copied in and out") {
    global_vector = counting<double>(n);
    reals storage(2 * size_t{n}, 3);
    const std::span<double> upper = std::span(storage).subspan(n);
    std::array<float, n> fixed{};
    int grid[n][2] = {};
    std::vector<unlisted> structs(n, {1, {2, 3}});
    CHECK(changes_as_on_host(global_table, [](int i) { global_table[i] = global_vector[i] + global_vector.back(); }));
    CHECK(changes_as_on_host(storage,
                             [upper](int i) { upper[i] *= global_table[i] + static_cast<double>(upper.size()); }));
    orime::loop(n).run([&](int i) { fixed[i] = static_cast<float>(grid[i][i % 2] = i); });
    CHECK((fixed[n - 1] == n - 1 && grid[5][1] == 5 && grid[5][0] == 0));
    CHECK(changes_as_on_host(structs, [&](int i) { structs[i].values[i % 2] += structs[i].tag++; }));
}

TEST_CASE("in a region, a captured vector stays on the device") {
    reals x(n, 1);
    std::vector<particle> particles = some_particles();
    traffic bytes;
    {
        const orime::data_region region(orime::copy(x), orime::copyin(particles));
        for (int step = 0; step < 3; ++step) {
            bytes.moved();
            orime::loop(n).run([&](int i) { x[i] += particles[i].id; });
        }
        CHECK(bytes.moved() == traffic::text(0, 0));
        CHECK(orime::loop(1).sum([&](int) { return x[5]; }).get() == 16);
    }
    CHECK(x[n - 1] == 1 + 3 * (n - 1));
}

TEST_CASE("an element of an orime::array is a real struct in every layout") {
    check_particles_in<orime::automatic>();
    check_particles_in<orime::aos>();
    check_particles_in<orime::soa>();
    check_particles_in<orime::aosoa<8>>();

    orime::array<unlisted> structs(n);
    orime::loop(n).run([&](int i) { structs[i] = {static_cast<short>(i), {0.5, 1.0 * i}}; });
    CHECK(structs.read()[7] == unlisted{7, {0.5, 7}});
}

TEST_CASE("a region may keep a vector of records in any layout") {
    const auto check_in = [](auto layout) {
        std::vector<particle> all = some_particles();
        {
            const orime::data_region region(orime::copy(all, layout));
            orime::loop(n).run([&](int i) { all[i].push(0.5); });
        }
        std::vector<particle> expected = some_particles();
        for (particle& each : expected) each.push(0.5);
        CHECK(all == expected);
    };
    check_in(orime::soa{});
    check_in(orime::aosoa<4>{});
}

TEST_CASE("an orime::array of several dimensions takes an index for each, in any order of storage") {
    orime::array<int, orime::automatic, 3> a(orime::shape(4, 5, 6));
    orime::array<int64_t, orime::order<1, 0>, 2> sums(orime::shape(4, 5));
    orime::loop(4, 5, 6).run([&](int i, unsigned j, short k) { a(i, j, k) = 100 * i + 10 * static_cast<int>(j) + k; });
    orime::loop(4, 5).run(
        [&](size_t i, int64_t j) { sums(i, j) = std::accumulate(&a(i, j, 0), &a(i, j, 0) + a.extent(2), 0); });
    for (int k = 0; k < 20; ++k) CHECK(sums.read()[k] == 600 * (k / 5) + 60 * (k % 5) + 15);
}

TEST_CASE("a scalar is its value in a kernel, and stays on the device") {
    orime::array<double> x(counting<double>(n));
    const orime::scalar<double> sum = orime::loop(n).sum([&](int i) { return x[i]; });
    orime::loop(n).run([&](int i) {
        const double whole = sum;
        x[i] = x[i] / sum + whole;
    });
    constexpr double expected = n * (n - 1) / 2.0;
    CHECK(x.read()[9] == 9 / expected + expected);
}

TEST_CASE("a raw pointer must point into memory whose size is known") {
    reals storage(n + 10, 1);
    double* p = storage.data() + 10;
    const auto kernel = [=](int i) { p[i - 3] += i; };
    CHECK_ERROR(input_error, "the pointer \"p\"", orime::loop(n).run(kernel));
    CHECK_ERROR(input_error, "capture_test.cpp:", orime::loop(n).run(kernel));
    orime::loop(n).with(std::span(storage)).run(kernel);
    {
        const orime::data_region region(orime::copy(storage));
        orime::loop(n).run(kernel);
    }
    for (int k = 0; k < n + 10; ++k) CHECK(storage[k] == (k < 7 || k >= n + 7 ? 1 : 1 + 2 * (k - 7)));
}

TEST_CASE("a function object reaches memory through a table of pointers, and a struct may be packed") {
    reals storage = counting<double>(2 * size_t{n});
    const std::array rows{storage.data(), storage.data() + n};
    orime::loop(n).with(storage).run(scale_row{rows.data(), 3});
    CHECK(storage[n + 5] == 15);

    std::vector<packed_cell> cells(n, {2, 0.5});
    const auto kernel = [p = cells.data()](int i) { p[i].value += p[i].kind * i; };
    orime::loop(n).with(std::span(cells)).run(kernel);
    CHECK(cells[7] == packed_cell{2, 14.5});
}

TEST_CASE("a kernel indexes memory that it has borrowed") {
    orime::array<double> x(counting<double>(n));
    const orime::queue side;
    {
        const orime::use_device lent(x, side);
        const orime::device_span<double> borrowed(lent.native(), n, orime::device());
        orime::loop(n).on(side).run([=](int i) { borrowed[i] += static_cast<double>(borrowed.size()); });
        CHECK_ERROR(input_error, "only in a kernel", borrowed[0]);
        side.wait();
    }
    CHECK(x.read()[3] == n + 3);
}

TEST_CASE("two captures of the same memory see each other's stores") {
    reals x(n, 1);
    const std::span<double> same(x);
    CHECK(changes_as_on_host(x, [&](int i) {
        x[i] = i;
        same[i] += 2;
        x[i] *= same[i];
    }));
}

TEST_CASE("scratch space from outside the loop is refused, and so is an index that its type cannot hold") {
    reals x(n, 1);
    reals scratch(3);
    CHECK_ERROR(input_error, "move its declaration inside", orime::loop(n).run([&](int i) {
        for (int k = 0; k < 3; ++k) scratch[k] = x[i] * k;
        x[i] = scratch[i % 3];
    }));
    CHECK_ERROR(input_error, "holds only -128 to 127", orime::loop(n).run([&](std::int8_t i) { x[i] = 0; }));
    CHECK_SAME(x, reals(n, 1));
}

} // namespace ordinary_test

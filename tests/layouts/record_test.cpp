// Records in the kernel language: how they are declared, and how their values and references behave.
#include "support.hpp"

using namespace layout_test;

namespace elsewhere {
/// Its fields have names that the library uses too.
struct preset {
    int size = 7;
    double value = 2.5;
    std::array<float, 3> type = {1, 2, 3};
};

int before_first = -1; // Another file could change it, so the compiler does not warn of it.
} // namespace elsewhere
ORIME_RECORD(elsewhere::preset, size, value, type);

namespace {

using elsewhere::preset;

// A fixed layout is compiled less often than one chosen at run time.
template <class T>
using split = orime::array<T, orime::soa>;

struct table {
    int rows[3][2];
};
ORIME_RECORD(table, rows);

template <class T>
struct amount {
    T total;

    /// There is no operator+.
    amount& operator+=(const amount& other) {
        total += 2 * other.total;
        return *this;
    }
};
ORIME_RECORD_TEMPLATE(amount, total);

template <class A, class B>
struct couple {
    A first;
    B second;
};
ORIME_RECORD_TEMPLATE(couple, first, second);

#define EIGHT(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7
#define SIXTY_FOUR EIGHT(a), EIGHT(b), EIGHT(c), EIGHT(d), EIGHT(e), EIGHT(f), EIGHT(g), EIGHT(h)
struct wide {
    std::int16_t SIXTY_FOUR;
};
ORIME_RECORD(wide, SIXTY_FOUR);

struct longest {
    std::int16_t items[511];
    std::int16_t last;
};
ORIME_RECORD(longest, items, last);

/// The kernel, run as plain C++ on a pointer, says what is right.
template <class T, class Kernel, class... Arguments>
void check_as_plain_code(Kernel kernel, const Arguments&... arguments) {
    std::vector<T> expected = random_records<T>(37, 1);
    split<T> p(expected);
    orime::loop(p.size()).with(p, arguments...).run(kernel);
    for (int64_t i = 0; i < p.size(); ++i) kernel(i, expected.data(), arguments...);
    CHECK_FIELDS(p.to_vector(), expected);
}

} // namespace

TEST_CASE("a padded record arrives unchanged by value, in a scalar and in an array") {
    const std::vector<padded> three = {{1, -0.5, 300}, {2, 1e300, -300}, {127, 0.1, 32767}};
    const orime::array<padded, orime::aos> given(three);
    orime::scalar<padded> held = padded{4, 0.25, -9};
    const orime::scalar<padded> copy = held;
    held = padded{};
    split<padded> out(6);
    orime::loop(3)
        .with(padded{3, 2.5, -7}, 11, copy, given, out)
        .run([](auto i, auto r, auto n, auto s, auto p, auto q) {
            q[i] = p[i];
            orime::when(i == 0, [&] { q[3] = r, q[4].s = orime::cast<short>(n), q[5] = s; });
        });
    CHECK_FIELDS(out.to_vector(), {three[0], three[1], three[2], {3, 2.5, -7}, {0, 0, 11}, {4, 0.25, -9}});
    CHECK_FIELDS(std::vector{copy.get(), held.get()}, {{4, 0.25, -9}, {}});
}

TEST_CASE("records are locals and arms of select, and load copies them") {
    check_as_plain_code<padded>(
        [](auto i, auto p, auto given) {
            auto old = orime::load(p[i]);
            p[i].d = -1;
            auto sum = orime::local(i, padded{1, 0.5, 2});
            for (auto k : orime::range(0, i % 4)) {
                auto term = given; // A change to a copy stays there.
                term.d *= orime::cast<double>(k);
                sum.d += term.d + old.d;
            }
            orime::when(i % 5 == 0, [&] { sum = p[i]; });
            const auto eager = orime::select(i % 2 == 0, sum, p[i]);
            const auto lazy = orime::select(i % 3 == 0, [&] { return old; }, [] { return padded{9, 8, 7}; });
            p[i] = orime::select(old.c > 25, eager, lazy);
            p[i].d += given.d * sum.d + eager.d;
        },
        padded{3, 2.5, -7});
}

TEST_CASE("default member initialisers hold in a kernel, and arrays start as zeros") {
    check_as_plain_code<preset>([](auto i, auto p) {
        decltype(orime::load(p[i])) fresh;
        fresh.value += p[i].value * fresh.type[orime::cast<unsigned>(i) % 3];
        fresh.type[1] = p[i].type[2];
        auto copy = fresh.type; // A std::array is copied.
        copy[0] = -1;
        p[i] = fresh;
        orime::when(i % 4 == 0, [&] { p[i] = preset{}; });
        orime::when(i % 4 == 1, [&] { p[i].type = copy; });
    });
    CHECK_FIELDS(split<preset>(1).to_vector(), {{0, 0, {0, 0, 0}}});
    CHECK_FIELDS(std::vector{orime::scalar<preset>().get()}, {preset{}});
}

TEST_CASE("templates keep the user's operators") {
    using both = couple<vec2<double>, amount<float>>;
    std::vector<both> expected = random_records<both>(37, 2);
    split<both> p(expected);
    orime::loop(p.size()).with(p, vec2<double>{0.1, 0.2}).run([](auto i, auto q, auto step) {
        q[i].first += step + vec2<decltype(step.x)>{step.y, 1.0};
        q[i].second += q[i].second;
        // One member is a kernel value, and the other is plain.
        const auto pair = orime::load(couple<decltype(i), int>{i, 3});
        q[i].first.y *= orime::cast<double>(pair.first + pair.second);
    });
    for (size_t i = 0; i < expected.size(); ++i) {
        auto& [first, second] = expected[i];
        first = {first.x + (0.1 + 0.2), (first.y + (0.2 + 1.0)) * static_cast<double>(i + 3)};
        second.total += 2 * second.total;
    }
    CHECK_FIELDS(p.to_vector(), expected);
}

TEST_CASE("a row that a kernel value chooses can be read from a value, and assigned through a reference") {
    std::vector<table> expected = random_records<table>(37, 3);
    split<table> p(expected);
    orime::loop(p.size()).with(p).run([](auto i, auto q) {
        auto loaded = orime::load(q[i]);
        const auto old = loaded; // The record is copied, with its C array.
        for (auto& row : loaded.rows) row[0] = -1;
        q[i].rows[i % 3] = q[i].rows[(i + 1) % 3];
        q[i].rows[(i + 1) % 3] = old.rows[i % 3];
        q[i].rows[2][i % 2] += 100 * old.rows[i % 3][(i + 1) % 2];
    });
    for (size_t i = 0; i < expected.size(); ++i) {
        auto& rows = expected[i].rows;
        const int old = rows[i % 3][(i + 1) % 2];
        std::swap(rows[i % 3], rows[(i + 1) % 3]);
        rows[2][i % 2] += 100 * old;
    }
    CHECK_FIELDS(p.to_vector(), expected);
}

TEST_CASE("a structured binding names the fields of a value, and refers to those of an element") {
    std::vector<quad> expected = random_records<quad>(5, 5);
    split<quad> p(expected);
    orime::loop(p.size()).with(p).run([](auto i, auto q) {
        const auto [a, b, c, d] = orime::load(q[i]);
        auto& [w, x, y, z] = q[i];
        w = d, x = c, y = b, z = a;
    });
    for (quad& next : expected) next = {next.d, next.c, next.b, next.a};
    CHECK_FIELDS(p.to_vector(), expected);
}

TEST_CASE("a record may list 64 fields, and hold 512 numbers") {
    std::vector<wide> fields(3);
    fields[2].a0 = 5;
    split<wide> p(fields);
    split<longest> q(3);
    q.write()[2].items[510] = 6;
    orime::loop(3).with(p, q).run([](auto i, auto x, auto y) {
        x[i].h7 = y[i].items[508 + i];
        y[i].last = x[i].a0;
    });
    CHECK(p.read()[2].h7 == 6);
    CHECK(q.read()[2].last == 5);
    CHECK(q.read()[2].items[510] == 6);
}

TEST_CASE("a stale copy, and a constant subscript out of range, are refused") {
    const std::vector<table> original = random_records<table>(2, 4);
    split<table> p(original);
    const auto once = orime::loop(1).with(p);
    CHECK_ERROR(kernel_error, "orime::load", once.run([](auto i, auto q) {
        auto old = q[i];
        q[i].rows[0][0] = 1;
        q[i].rows[0][1] = old.rows[0][0];
    }));
    CHECK_ERROR(kernel_error, "orime::load", once.run([](auto i, auto q) {
        auto old = q[i];
        for (auto k : orime::range(i, 2)) q[i].rows[k][0] = old.rows[0][0] + 1;
    }));
    CHECK_ERROR(kernel_error, "item 3 of a record's array of 3", once.run([](auto i, auto q) { q[i].rows[3][0] = 0; }));
    CHECK_ERROR(kernel_error, "item -1 of a record's array of 2", once.run([](auto i, auto q) {
        const auto old = orime::load(q[i]);
        q[i].rows[0][0] = old.rows[1][elsewhere::before_first];
    }));
    CHECK_FIELDS(p.to_vector(), original);
}

// A record of ranges is one argument, one clause or one update.
#include "support.hpp"

using namespace layout_test;

namespace {

struct sparse_rows {
    std::vector<int> start;
    std::span<const int> column;
    const std::vector<double>& value;
};
ORIME_RECORD(sparse_rows, start, column, value);

struct problem {
    sparse_rows matrix;
    orime::array<double> x;
    orime::scalar<double> scale;
    vec2<double> shift;
    int power;
    std::vector<double>& y;
};
ORIME_RECORD(problem, matrix, x, scale, shift, power, y);

void multiply(problem& given) {
    orime::loop(given.y.size()).with(given).run([](auto i, auto p) {
        auto sum = orime::local(i, p.shift.y);
        for (auto k : orime::range(p.matrix.start[i], p.matrix.start[i + 1]))
            sum += p.matrix.value[k] * p.x[p.matrix.column[k]];
        p.y[i] = sum * p.scale + p.power;
    });
}

template <class T>
struct views {
    std::span<T> records;
    std::span<double> numbers;
};
ORIME_RECORD_TEMPLATE(views, records, numbers);

} // namespace

TEST_CASE("a nested record of ranges, arrays, scalars and numbers is one argument and one clause") {
    const std::vector<int> column = {0, 1, 1};
    reals value = {1, 2, 3};
    reals y(2);
    problem given{{{0, 2, 3}, column, value}, orime::array<double>(reals{10, 100}), 2.0, {0, 0.5}, 7, y};
    multiply(given);
    CHECK_SAME(y, {428, 608});

    given.scale = 1.0;
    orime::data_region region(orime::copy(given));
    multiply(given);
    CHECK_SAME(y, {428, 608});
    orime::update_host(given);
    CHECK_SAME(y, {217.5, 307.5});

    given.matrix.start[1] = 1;
    orime::update_device(given.matrix);
    traffic bytes;
    multiply(given);
    CHECK(bytes.moved() == traffic::text(0, 0));
    value[0] = -1; // A const member never comes back.
    region.close();
    CHECK_SAME(y, {17.5, 507.5});
    CHECK_SAME(value, {-1, 2, 3});
}

TEST_CASE("a temporary record of spans takes a layout for its members") {
    std::vector<quad> records = random_records<quad>(5, 1);
    reals numbers(5);
    std::vector<quad> expected = records;
    reals expected_numbers;
    {
        const orime::data_region region(orime::copy(views<quad>{records, numbers}, orime::soa{}));
        CHECK(orime::layout_of(records).name == "soa");
        orime::loop(5).with(views<quad>{records, numbers}).run([](auto i, auto v) {
            v.numbers[i] = v.records[i].c;
            v.records[i].a = 1;
        });
    }
    for (quad& next : expected) {
        expected_numbers.push_back(next.c);
        next.a = 1;
    }
    CHECK_FIELDS(records, expected);
    CHECK_SAME(numbers, expected_numbers);
}

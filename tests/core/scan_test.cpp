// Scans against std::exclusive_scan, and against the documented order for floating point.
#include "support.hpp"

using namespace core_test;

namespace {

/// The order in docs/reductions.md. The total comes last.
template <class T>
std::vector<T> scan_in_order(std::vector<T> values, bool is_inclusive = false) {
    const size_t count = values.size();
    const size_t run = sizeof(T) == 4 ? 27 : 13;
    values.resize((count / (256 * run) + 1) * 256 * run);
    T tiles = 0;
    for (auto next = values.begin(); next != values.end();) {
        T rows = 0;
        for (int row = 0; row < 16; ++row) {
            T runs = 0;
            for (int lane = 0; lane < 16; ++lane) {
                T items = 0;
                for (size_t k = 0; k < run; ++k) {
                    const T before = std::exchange(items, items + *next);
                    *next++ = tiles + ((rows + runs) + (is_inclusive ? items : before));
                }
                runs += items;
            }
            rows += runs;
        }
        tiles += rows;
    }
    values.resize(count);
    values.push_back(tiles);
    return values;
}

template <class T>
void check_order(size_t count) {
    const reals doubles = random_numbers(count).doubles(count);
    const std::vector<T> values(doubles.begin(), doubles.end());
    std::vector<T> sums(count);
    const T total = orime::loop(count).with(values).exclusive_scan(sums, element).get();
    sums.push_back(total);
    CHECK_SAME(sums, scan_in_order(values));
    sums.back() = orime::loop(count).with(values).inclusive_scan(std::span(sums).first(count), element).get();
    CHECK_SAME(sums, scan_in_order(values, true));
}

} // namespace

TEST_CASE_TEMPLATE("a scan of floating-point numbers has a fixed order", T, float, double) {
    for (const size_t count : {0U, 1U, 500U, 3328U, 6912U, 6913U, 15'000U}) check_order<T>(count);
}

TEST_CASE_TEMPLATE("a scan of more tiles than can look back at once" * doctest::test_suite("huge"), T, float, double,
                   int64_t) {
    check_order<T>(9'000'001);
}

TEST_CASE("a scan counts conditions, and its total can size the next loop") {
    const reals values = random_numbers(7).doubles(100 * 90);
    const orime::array x(values);
    orime::array<int> place(x.size());
    orime::array<int64_t> visits(x.size());
    const orime::scalar<int> kept =
        orime::loop(100, 90).with(x, visits).exclusive_scan(place, [](auto i, auto j, auto x, auto visits) {
            visits[i * 90 + j] += 1;
            return x[i * 90 + j] > 0;
        });
    orime::array<double> marks(x.size());
    orime::loop(kept).with(marks, 1.0).run(add_number);

    std::vector<int> expected;
    int count = 0;
    for (const double value : values) expected.push_back(value > 0 ? count++ : count);
    CHECK_SAME(place.to_vector(), expected);
    CHECK_SAME(visits.to_vector(), integers(values.size(), 1));
    CHECK(total(marks).get() == count);
}

TEST_CASE("a scan works in place, and in a graph") {
    integers expected = counting(5000);
    orime::array x(expected);
    const orime::graph pass = orime::record([&] { orime::loop(x.size()).with(x).exclusive_scan(x, element); });
    CHECK(pass.run_until(false, 3).iterations == 3);
    for (int k = 0; k < 3; ++k) std::exclusive_scan(expected.begin(), expected.end(), expected.begin(), int64_t{0});
    CHECK_SAME(x.to_vector(), expected);
}

TEST_CASE("a scan's output must have room") {
    const reals x(10);
    reals out(9);
    CHECK_ERROR(input_error, "scans 10 items, but its output has room for 9",
                orime::loop(10).with(x).exclusive_scan(out, element));
}

// copy_if, inclusive_scan and histogram against plain loops.
#include "support.hpp"

using namespace algorithm_test;

TEST_CASE("copy_if keeps the order, leaves the rest alone, and works in place") {
    constexpr auto is_charged = [](const auto& one) { return one.charge > 0; };
    for (const size_t count : {0U, 1U, 7001U}) {
        std::vector<grain> grains = some_grains(count);
        std::vector<grain> expected = grains;
        const auto kept = std::ranges::copy_if(grains, expected.begin(), is_charged).out - expected.begin();
        std::vector<grain> out = grains;
        CHECK(orime::copy_if(grains, out, is_charged) == kept);
        CHECK(out == expected);
        CHECK(orime::copy_if(grains, grains, is_charged) == kept);
        CHECK(grains == expected);
    }
    std::vector<grain> grains = some_grains(100);
    std::vector<grain> small(3);
    CHECK_ERROR(input_error, "but the output has room for 3", orime::copy_if(grains, small, is_charged));
    CHECK(small == std::vector<grain>(3));
}

TEST_CASE("inclusive_scan sums records field by field") {
    std::vector<grain> expected = some_grains(7001);
    orime::array<grain> grains(expected);
    for (size_t k = 1; k < expected.size(); ++k)
        expected[k] = {expected[k - 1].mass + expected[k].mass, expected[k - 1].cell + expected[k].cell,
                       expected[k - 1].charge + expected[k].charge};
    orime::inclusive_scan(grains, grains);
    CHECK(grains.to_vector() == expected);

    reals x(3);
    reals y(4);
    CHECK_ERROR(input_error, "there are 3 values, but 4 sums", orime::inclusive_scan(x, y));
}

TEST_CASE("a histogram counts the items that fall into its bins") {
    const std::vector<grain> grains = some_grains(33'000);
    std::vector<int> expected(32);
    for (const grain& one : grains)
        if (one.cell >= 0 && one.cell < 32) ++expected[static_cast<size_t>(one.cell)];
    std::vector<int> counts(32, 7);
    CHECK(orime::histogram(grains, counts, cell_of).get() == std::reduce(expected.begin(), expected.end()));
    CHECK_SAME(counts, expected);

    // These bins do not fit in shared memory, and the low bits of the largest item name one of them.
    const integers items{4999, 0, -1, 5000, 4999, (int64_t{1} << 32) + 5};
    counts.resize(5000);
    expected.assign(5000, 0);
    expected.front() = 1;
    expected.back() = 2;
    CHECK(orime::histogram(items, counts).get() == 3);
    CHECK_SAME(counts, expected);
}

TEST_CASE("a histogram of real numbers has half-open bins, except the last") {
    reals values{-0.1, 1.0000001, not_a_number, infinity, 1};
    for (int k = 0; k < 100; ++k) values.push_back(k * (1.0 / 100));
    std::vector<int> counts(100);
    std::vector<int> expected(100, 1);
    expected.back() = 2;
    CHECK(orime::histogram(values, counts, 0, 1).get() == 101);
    CHECK_SAME(counts, expected);
    CHECK_ERROR(input_error, "finite, positive width", orime::histogram(values, counts, 1, 1));
}

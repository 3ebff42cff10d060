// scatter_add against sums in higher precision.
#include "support.hpp"

#include <cmath>

using namespace algorithm_test;

namespace {

template <class T>
T sum_of(const std::vector<T>& values, T start = 0) {
    std::vector<T> target{start};
    const std::vector<int> indices(values.size());
    orime::scatter_add(target, indices, values);
    return target[0];
}

} // namespace

TEST_CASE_TEMPLATE("a scatter-add is accurate for targets of any size, and does not depend on the order", T, float,
                   double) {
    constexpr size_t targets = 50;
    random_numbers random(9);
    std::vector<int> indices;
    std::vector<T> values;
    std::vector<long double> exact(targets);
    for (const double value : random.doubles(5000)) {
        indices.push_back(static_cast<int>(random.between(0, targets - 2)));
        values.push_back(static_cast<T>(std::ldexp(value, 4 * indices.back() - 110)));
        exact[static_cast<size_t>(indices.back())] += values.back();
    }
    std::vector<T> sums(targets, -T{0});
    orime::scatter_add(sums, indices, values);
    for (size_t k = 0; k + 1 < targets; ++k) {
        const long double largest = std::ldexp(1.0L, 4 * static_cast<int>(k) - 110 + 21);
        CHECK(std::abs(sums[k] - exact[k]) <= std::numeric_limits<T>::epsilon() * (std::abs(exact[k]) + largest / 4));
    }
    CHECK(std::signbit(sums.back())); // It received nothing.

    std::ranges::reverse(indices);
    std::ranges::reverse(values);
    std::vector<T> again(targets, -T{0});
    orime::scatter_add(again, indices, values);
    CHECK_SAME(again, sums);
}

TEST_CASE_TEMPLATE("a scatter-add handles the ends of the range", T, float, double) {
    using limits = std::numeric_limits<T>;
    constexpr T most = limits::max();
    constexpr T least = limits::denorm_min();
    CHECK(sum_of<T>({least, least, -3 * least, limits::min()}) == limits::min() - least);
    CHECK(sum_of<T>({most, most, -most}) == most);
    CHECK(sum_of<T>({-most, -most}) == -limits::infinity());
    CHECK(sum_of<T>({1, -1 - limits::epsilon()}) == -limits::epsilon());
    CHECK(sum_of<T>({0, 2}, 5) == 7);
    CHECK(sum_of<T>({1, limits::infinity(), limits::infinity()}) == limits::infinity());
    CHECK(sum_of<T>({-limits::infinity(), most}) == -limits::infinity());
    CHECK(std::isnan(sum_of<T>({-limits::infinity(), limits::infinity()})));
    CHECK(std::isnan(sum_of<T>({1, limits::quiet_NaN()})));
}

TEST_CASE("a scatter-add of records adds each field, and a stray index changes nothing") {
    const std::vector<grain> values = some_grains(900);
    integers indices(values.size());
    std::vector<grain> expected = some_grains(11);
    orime::array<grain> targets(expected);
    for (size_t k = 0; k < values.size(); ++k) {
        indices[k] = static_cast<int64_t>(k * k % 11);
        grain& sum = expected[k * k % 11];
        sum = {sum.mass + values[k].mass, sum.cell + values[k].cell, sum.charge + values[k].charge};
    }
    orime::scatter_add(targets, indices, values);
    CHECK(targets.to_vector() == expected);

    for (const int64_t stray : {int64_t{-1}, int64_t{11}, int64_t{1} << 32}) {
        indices[500] = stray;
        CHECK_ERROR(input_error, "indices[500] is out of range: there are 11 targets",
                    orime::scatter_add(targets, indices, values));
    }
    CHECK(targets.to_vector() == expected);
}

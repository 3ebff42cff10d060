// What each reduction operation gives.
#include "support.hpp"

#include <algorithm>
#include <cmath>

using namespace core_test;
namespace op = orime::op;

namespace {

struct extremes {
    double least;
    double most;
    orime::indexed<double> lowest;
    orime::indexed<double> highest;
};

extremes find_extremes(const reals& x) {
    const auto [least, most, lowest, highest] =
        orime::loop(x.size()).with(x).reduce(std::tuple(op::min, op::max, op::argmin, op::argmax),
                                             [](auto i, auto a) { return std::tuple(a[i], a[i], a[i], a[i]); });
    return {least.get(), most.get(), lowest.get(), highest.get()};
}

} // namespace

TEST_CASE("a sum over nothing is zero, whatever came before") {
    reals x = counting<double>(1001);
    CHECK(total(x).get() == 500500.0);
    CHECK(bits_of(orime::loop(0).with(x).sum(element).get()) == 0);
    CHECK(total(reals()).get() == 0.0);
    CHECK(total(orime::array<double>()).get() == 0.0);
    CHECK(total(x).get() == 500500.0);
}

TEST_CASE("infinities and NaN spread through a sum") {
    reals x(3000, 1.0);
    x[2999] = infinity;
    CHECK(total(x).get() == infinity);
    x[300] = -infinity;
    CHECK(std::isnan(total(x).get()));
}

TEST_CASE("min and max work away from zero, and give their identity for nothing") {
    std::vector<int> x = {-7, -3, -900, -4};
    CHECK(orime::loop(4).with(x).max(element).get() == -3);
    CHECK(orime::loop(0).with(x).max(element).get() == INT32_MIN);
    x = {7, 3, 900, 4};
    CHECK(orime::loop(4).with(x).min(element).get() == 3);
    CHECK(orime::loop(0).with(x).min(element).get() == INT32_MAX);

    const extremes none = find_extremes({});
    CHECK(none.least == infinity);
    CHECK(none.most == -infinity);
    CHECK(none.lowest.value == infinity);
    CHECK(none.lowest.index == INT64_MAX);
}

TEST_CASE("ties go to the lowest index") {
    random_numbers random(6);
    for (const size_t count : {1U, 2U, 256U, 300U, 5000U, 70'001U}) {
        CAPTURE(count);
        // About ten of each value, spread over lanes and leaves.
        reals x(count);
        for (double& value : x) value = static_cast<double>(random.between(0, std::ssize(x) / 10)) - 2.5;
        const auto least = std::ranges::min_element(x);
        const auto most = std::ranges::max_element(x);
        const extremes found = find_extremes(x);
        CHECK_SAME((reals{found.least, found.lowest.value, found.most, found.highest.value}),
                   {*least, *least, *most, *most});
        CHECK(found.lowest.index == least - x.begin());
        CHECK(found.highest.index == most - x.begin());
    }
    CHECK(find_extremes(reals(600, infinity)).lowest.index == 0);
    CHECK(find_extremes(reals(600, -infinity)).highest.index == 0);
}

TEST_CASE("one NaN is the extreme wherever it stands, and the first is found") {
    const auto the_nan = std::bit_cast<uint64_t>(not_a_number);
    for (const size_t where : {0U, 1U, 255U, 256U, 513U, 999U}) {
        CAPTURE(where);
        reals x = random_numbers(5).doubles(1000);
        x[300] = infinity;
        x[301] = -infinity;
        x[where] = x[999] = -not_a_number;
        const extremes found = find_extremes(x);
        CHECK(std::bit_cast<uint64_t>(found.least) == the_nan);
        CHECK(std::bit_cast<uint64_t>(found.most) == the_nan);
        CHECK_SAME((reals{found.lowest.value, found.highest.value}), reals(2, not_a_number));
        CHECK(found.lowest.index == static_cast<int64_t>(where));
        CHECK(found.highest.index == static_cast<int64_t>(where));
    }
}

TEST_CASE("a NaN spreads through the extremes of lanes and of double_float") {
    std::vector<float> x(80, 1.0F);
    x[57] = std::numeric_limits<float>::quiet_NaN();
    std::vector<float> found(4);
    const auto sum = orime::loop(2).gangs(40).with(x, found).sum([](auto gang, auto t, auto a, auto out) {
        out[t] = gang.min([&](auto lane) { return a[40 * t + lane]; });
        out[2 + t] = gang.max([&](auto lane) { return a[40 * t + lane]; });
        return gang.sum([](auto) { return INT32_MAX; });
    });
    CHECK_SAME(found, {1, x[57], 1, x[57]});
    CHECK(sum.get() == 80 * int64_t{INT32_MAX});
    const auto as_pair = [](auto i, auto a) { return orime::cast<orime::double_float>(a[i]); };
    CHECK(orime::isnan(orime::loop(80).with(x).max(as_pair).get()));
}

TEST_CASE("narrow integers are summed and multiplied in 64 bits, and the result may be narrowed") {
    const auto [ints, words, product] = orime::loop(40).reduce(std::tuple(op::sum, op::sum, op::product), [](auto i) {
        return std::tuple(orime::cast<int>(i + INT32_MIN), UINT32_MAX, short{2});
    });
    CHECK(ints.get() == 40 * int64_t{INT32_MIN} + 780);
    CHECK(words.get() == 40 * uint64_t{UINT32_MAX});
    CHECK(product.get() == int64_t{1} << 40);
    const orime::scalar<unsigned> wrapped = words;
    CHECK(wrapped.get() == 40 * UINT32_MAX);
}

TEST_CASE("argmin reports the index of one extent, and the position among several") {
    const auto along = orime::loop(orime::range(900, -900, -3)).reduce(op::argmin, [](auto i) {
        return orime::cast<float>(orime::abs(orime::abs(i) - 300));
    });
    CHECK(along.get().index == -300);
    CHECK(along.get().value == 0.0F);
    const auto among =
        orime::loop(orime::range(1, 30), 40).reduce(op::argmax, [](auto i, auto j) { return (i >= 20) & (j >= 7); });
    CHECK(among.get().index == 19 * 40 + 7);
}

TEST_CASE("integer and logical operations agree with serial code") {
    random_numbers random(7);
    for (const size_t count : {0U, 1U, 3U, 1000U}) {
        CAPTURE(count);
        std::vector<std::uint8_t> x(count);
        for (std::uint8_t& value : x) value = static_cast<std::uint8_t>((random.bits() & 0x7f) | 0x11);
        const auto [sum, large, product, all, any, common, either, parity] = orime::loop(count).with(x).reduce(
            std::tuple(op::sum, op::sum, op::product, op::logical_and, op::logical_or, op::bit_and, op::bit_or,
                       op::bit_xor),
            [](auto i, auto a) {
                // Even numbers are true, although their lowest bit is clear.
                return std::tuple(a[i], a[i] > 64, orime::cast<uint64_t>(a[i]), a[i] & 6, a[i] & 4, a[i], a[i], a[i]);
            });
        std::tuple<int64_t, int64_t, uint64_t, bool, bool, std::uint8_t, std::uint8_t, std::uint8_t> expected(
            0, 0, 1, true, false, 0xff, 0, 0);
        for (const std::uint8_t value : x) {
            std::get<0>(expected) += value;
            std::get<1>(expected) += value > 64 ? 1 : 0;
            std::get<2>(expected) *= value;
            std::get<3>(expected) = std::get<3>(expected) && (value & 6) != 0;
            std::get<4>(expected) = std::get<4>(expected) || (value & 4) != 0;
            std::get<5>(expected) &= value;
            std::get<6>(expected) |= value;
            std::get<7>(expected) ^= value;
        }
        const std::tuple actual(sum.get(), large.get(), product.get(), all.get(), any.get(), common.get(), either.get(),
                                parity.get());
        static_assert(std::same_as<decltype(actual), const decltype(expected)>);
        CHECK(actual == expected);
    }
}

TEST_CASE("a custom operation may branch, and join the members of a tuple") {
    // The largest value, and how often it occurs.
    constexpr auto keep_largest = [](auto a, auto b) {
        auto [value, count] = a;
        orime::when(std::get<0>(b) == value, [&, &count = count] { count += std::get<1>(b); });
        orime::when(std::get<0>(b) > value, [&, &count = count] { count = std::get<1>(b); });
        return std::tuple(orime::max(value, std::get<0>(b)), count);
    };
    const auto [largest, count] = orime::loop(10'000).reduce(
        std::tuple(-1, 0), keep_largest, [](auto i) { return std::tuple(orime::cast<double>(i % 7) / 2, 1); });
    CHECK(largest.get() == 3.0); // An identity typed as int must not truncate it.
    CHECK(count.get() == 1428);
    static_assert(std::same_as<decltype(largest.get()), double>);
}

TEST_CASE("a starting value that is no identity is refused") {
    reals x(10, 1.0);
    constexpr auto plus = [](auto a, auto b) { return a + b; };
    CHECK_ERROR(input_error, "identity", orime::loop(10).with(x).reduce(5.0, plus, element));
}

TEST_CASE("a reduction's kernel runs once for each index, and may store") {
    for (const size_t count : {1U, 257U, 66'000U}) {
        integers visits(count + 5);
        integers expected = visits;
        std::fill_n(expected.begin(), count, 1);
        const auto sum = orime::loop(count).with(visits).sum([](auto i, auto x) { return ++x[i]; });
        CHECK_SAME(visits, expected);
        CHECK(sum.get() == static_cast<int64_t>(count));
    }
}

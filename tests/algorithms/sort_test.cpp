// Sorts against std::stable_sort.
#include "support.hpp"

using namespace algorithm_test;

namespace {

constexpr auto nan_last = [](auto a, auto b) {
    return a < b || (a == a && b != b);
}; // NOLINT(misc-redundant-expression)

/// Many are equal, and the floating-point ones include both zeros, denormals, infinities and NaNs of both signs.
template <class T>
std::vector<T> some_keys(size_t count) {
    using word = orime::detail::unsigned_like<T>;
    random_numbers random(count);
    std::vector<T> keys(count);
    for (T& key : keys) key = std::bit_cast<T>(static_cast<word>(random.bits()));
    using limits = std::numeric_limits<T>;
    const std::array<T, 6> special{
        0, limits::max(), limits::lowest(), limits::infinity(), limits::quiet_NaN(), limits::denorm_min()};
    for (size_t k = 0; k < count; k += 3) {
        const word sign = static_cast<word>(random.bits() % 2 << (8 * sizeof(T) - 1));
        keys[k] =
            std::bit_cast<T>(static_cast<word>(std::bit_cast<word>(special[random.bits() % special.size()]) ^ sign));
    }
    return keys;
}

template <class T>
std::vector<std::uint32_t> stable_order(const std::vector<T>& keys) {
    std::vector<std::uint32_t> order = counting<std::uint32_t>(keys.size());
    std::ranges::stable_sort(order, nan_last, [&](std::uint32_t k) { return keys[k]; });
    return order;
}

template <class T>
void check_method(const std::vector<T>& given, orime::detail::sort_method method, bool has_values) {
    using namespace orime::detail;
    CAPTURE(given.size());
    std::vector<T> keys = given;
    orime::array order(counting<std::uint32_t>(keys.size()));
    const raw_row<std::uint32_t> values = raw_row_of<std::uint32_t>(order);
    radix_sort({}, type_of<T>, raw_row_of<void>(keys), has_values ? &values : nullptr, method);
    std::vector<T> expected = given;
    std::ranges::stable_sort(expected, nan_last);
    CHECK(std::ranges::equal(keys, expected, {}, to_bits<T>, to_bits<T>));
    if (has_values) CHECK_SAME(order.to_vector(), stable_order(given));
}

} // namespace

TEST_CASE_TEMPLATE("keys are sorted stably, and keep their bits", T, std::int32_t, std::uint32_t, float, int64_t,
                   uint64_t, double) {
    for (const size_t count : {0U, 1U, 2U, 300U, 4097U})
        check_method(some_keys<T>(count), orime::detail::sort_method::by_device, count != 300);
}

TEST_CASE("a GPU's method gives the same order on any device") {
    // Only two digits differ, which keeps the interpreter's run short.
    std::vector<float> keys = some_keys<float>(4096 + 35);
    for (float& key : keys) key = std::bit_cast<float>((std::bit_cast<std::uint32_t>(key) & 0x3f00ffU) | 0x40000000U);
    check_method(keys, orime::detail::sort_method::in_gangs, true);
    std::vector<int64_t> wide = some_keys<int64_t>(100);
    for (int64_t& key : wide) key &= int64_t{0xff} << 40;
    check_method(wide, orime::detail::sort_method::in_gangs, false);
}

TEST_CASE("many keys are sorted, in parts of several tiles" * doctest::test_suite("huge")) {
    const size_t count = orime::device().kind() == orime::device_kind::gpu ? 18'000'001 : 200'001;
    check_method(some_keys<float>(count), orime::detail::sort_method::by_device, true);
    check_method(some_keys<int64_t>(count / 8), orime::detail::sort_method::by_device, false);
    check_method(some_keys<double>(count / 8), orime::detail::sort_method::by_device, true);
}

TEST_CASE("records are sorted by a key, in any layout") {
    std::vector<grain> expected = some_grains(700);
    orime::array<grain, orime::soa> grains(expected);
    std::vector<grain> with_keys = expected;
    std::vector<std::int32_t> cells(expected.size());
    std::ranges::transform(expected, cells.begin(), cell_of);
    std::ranges::stable_sort(expected, {}, cell_of);

    orime::sort(grains, cell_of);
    CHECK(grains.to_vector() == expected);
    orime::sort_by_key(cells, with_keys, orime::device());
    CHECK(with_keys == expected);
    CHECK(std::ranges::is_sorted(cells));
}

TEST_CASE("narrow keys, and a part of an array, are sorted on a queue") {
    std::vector<std::int8_t> expected = some_keys<std::int8_t>(500);
    orime::array keys(expected);
    const orime::queue queue;
    orime::sort(orime::subview(keys, orime::range(100, 400)), queue);
    std::stable_sort(expected.begin() + 100, expected.begin() + 400);
    CHECK_SAME(keys.to_vector(), expected);
}

TEST_CASE("a sort refuses keys and values that do not match, and too many") {
    std::vector<std::int32_t> keys{3, 1, 2};
    std::vector<float> values{1, 2};
    CHECK_ERROR(input_error, "there are 3 keys, but 2 values", orime::sort_by_key(keys, values));
    CHECK_ERROR(input_error, "share memory", orime::sort_by_key(keys, keys));
    CHECK(keys == std::vector{3, 1, 2});
    CHECK_ERROR(input_error, "the limit is 2^32 - 1", orime::sort(orime::array<float>(int64_t{1} << 32)));
}

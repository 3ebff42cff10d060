// Reductions follow one tree, whatever the device: they must equal a serial model of it, bit for bit.
#include "core/runtime/cpu/shared_leaves.hpp"
#include "core/support/instruction_set.hpp"
#include "support.hpp"

#include <algorithm>
#include <array>
#include <functional>

using namespace core_test;

namespace {

template <class T, class Combine, class Item>
T model(int64_t count, T identity, const Combine& combine, const Item& item) {
    const auto binary_digits = static_cast<int>(std::bit_width(static_cast<uint64_t>(count)));
    const int64_t leaf_length = std::max<int64_t>(256, (int64_t{1} << (binary_digits / 2)) / 2);
    std::vector<T> level;
    for (int64_t first = 0; first < count; first += leaf_length) {
        std::array<T, 256> lanes{};
        lanes.fill(identity);
        for (int64_t i = first; i < std::min(count, first + leaf_length); ++i) {
            T& lane = lanes[static_cast<size_t>(i - first) % 256];
            lane = combine(lane, item(i));
        }
        for (size_t half = 128; half > 0; half /= 2)
            for (size_t k = 0; k < half; ++k) lanes[k] = combine(lanes[k], lanes[k + half]);
        level.push_back(lanes[0]);
    }
    while (level.size() > 1) {
        if (level.size() % 2 == 1) level.push_back(identity);
        std::vector<T> above;
        for (size_t k = 0; k < level.size(); k += 2) above.push_back(combine(level[k], level[k + 1]));
        level = above;
    }
    return level.empty() ? identity : level[0];
}

/// Commutative, with the identity 0, but far from associative: any other tree gives another result.
constexpr auto tangle = [](auto a, auto b) { return a + b + ((a * b) >> 17); };
constexpr auto scramble = [](auto i) { return orime::cast<uint64_t>(i + 1) * 0x9e3779b97f4a7c15U; };

void check_tangle(int64_t count) {
    CAPTURE(count);
    CHECK(orime::loop(count).reduce(uint64_t{0}, tangle, scramble).get() ==
          model(count, uint64_t{0}, tangle, scramble));
}

} // namespace

TEST_CASE("a reduction has the model's tree at every boundary of lanes and leaves") {
    // Leaves grow at 2^19 and 2^21 items. 2^22 items make 4096 leaves, the most that one round joins.
    for (const int64_t boundary : {1, 16, 128, 256, 512, 16 * 256, 17 * 256, 1 << 16, 1 << 19, 1 << 21, 1 << 22})
        for (const int64_t count : {boundary - 1, boundary, boundary + 1}) check_tangle(count);
    check_tangle(8'000'009);
    random_numbers random(3);
    for (int round = 0; round < 30; ++round) check_tangle(random.between(1, int64_t{1} << random.between(1, 18)));
}

TEST_CASE("sums of doubles and floats round as the model does") {
    const reals x = random_numbers(4).doubles(600'001);
    const reals y = random_numbers(5).doubles(x.size());
    const orime::data_region region(orime::copyin(x), orime::copyin(y));
    for (const int64_t count : {1, 255, 257, 1000, 70'001, 600'001}) {
        CAPTURE(count);
        const auto [dot, narrow] = orime::loop(count).with(x, y).sum(
            [](auto i, auto a, auto b) { return std::tuple(a[i] * b[i], orime::cast<float>(a[i])); });
        const auto product = [&](int64_t i) { return x[static_cast<size_t>(i)] * y[static_cast<size_t>(i)]; };
        const auto rounded = [&](int64_t i) { return static_cast<float>(x[static_cast<size_t>(i)]); };
        CHECK(bits_of(dot.get()) == bits_of(model(count, 0.0, std::plus(), product)));
        CHECK(bits_of(narrow.get()) == bits_of(model(count, 0.0F, std::plus(), rounded)));
    }
}

TEST_CASE("the tree of several extents is that of their items in order") {
    for (const auto& shape : {std::array{3, 5, 7}, {40, 1, 300}, {2, 999, 1}, {83, 81, 79}, {4, 0, 4}}) {
        const int64_t rows = shape[1];
        const int64_t columns = shape[2];
        const auto result = orime::loop(shape[0], orime::range(1, rows + 1), orime::range(2 * columns, 0, -2))
                                .with(rows, columns)
                                .reduce(uint64_t{0}, tangle, [](auto i, auto j, auto k, auto height, auto width) {
                                    return scramble((i * height + j - 1) * width + width - k / 2);
                                });
        CHECK(result.get() == model(shape[0] * rows * columns, uint64_t{0}, tangle, scramble));
    }
}

TEST_CASE("large loops, which are built for their first shapes, have the same tree") {
    // Rows that are padded to align the lanes, rows too short for that, and a fifth shape, which gets the general
    // kernel.
    for (const auto& shape :
         {std::array{4201, 1, 510}, {7001, -45, 1003}, {300'007, 3, 7}, {2, 0, 1'100'003}, {4300, 1, 510}}) {
        const int first = shape[1];
        const int columns = shape[2];
        const auto result = orime::loop(shape[0], orime::range(first, first + columns))
                                .with(first, columns)
                                .reduce(uint64_t{0}, tangle, [](auto i, auto j, auto start, auto width) {
                                    return scramble(i * width + j - start);
                                });
        CHECK(result.get() == model(int64_t{shape[0]} * columns, uint64_t{0}, tangle, scramble));
    }
}

TEST_SUITE("huge") {
    TEST_CASE("a reduction has the model's tree beyond 65536 leaves") { check_tangle((int64_t{1} << 30) + 77'777); }

    TEST_CASE("a sum of ones counts past 2^32") {
        CHECK(orime::loop((int64_t{1} << 32) + 5).sum([](auto) { return int64_t{1}; }).get() == 4'294'967'301);
    }
}

TEST_CASE("threads that share a leaf, and a launch that stores the items first, keep the tree") {
    constexpr auto slow = [](auto i, auto seeds) {
        auto value = orime::local(i, uint64_t{0});
        for (auto k : orime::range(0, i % 3 + 1)) value += decltype(scramble){}(seeds[i] + k);
        return value;
    };
    const auto on_host = [](int64_t i) {
        return scramble(3 * i) + (i % 3 > 0 ? scramble(3 * i + 1) : 0) + (i % 3 > 1 ? scramble(3 * i + 2) : 0);
    };
    // A CPU splits the leaves at a kernel's first launch, whose time it cannot know, and whenever a launch was slow.
    for (const int64_t count : {700, 3, 256, 257}) {
        CAPTURE(count);
        orime::array<int64_t> seeds(count);
        orime::scalar<uint64_t> result;
        orime::record([&] {
            orime::loop(count).with(seeds).run([](auto i, auto seeds) { seeds[i] = 3 * i; });
            result = orime::loop(count).with(std::as_const(seeds)).reduce(uint64_t{0}, tangle, slow);
        }).run();
        CHECK(result.get() == model(count, uint64_t{0}, tangle, on_host));
    }
}

TEST_CASE("any division of a reduction's lanes among threads gives the same leaves") {
    using namespace orime::detail;
    constexpr auto item = [](auto i) { return std::tuple(orime::cast<float>(i) / 7, decltype(scramble){}(i)); };
    using result = std::tuple<float, uint64_t>;
    using operation = decltype(operation_for<result>(orime::op::sum));
    const kernel_code& code =
        reduction_kernel<std::remove_const_t<decltype(item)>, operation, result, index_space<1, false>>::code;
    const traced_kernel kernel(code);
    const auto leaves_from = [&](int64_t items, int64_t chunk) {
        constexpr uint64_t leaves = 3;
        std::vector<uint64_t> partials(2 * leaves);
        std::vector<kernel_arg> args;
        for (const uint64_t bits :
             std::initializer_list<uint64_t>{to_bits(items), 512, leaves, 0, 5, 1, to_bits(items), 0, 0, 0, 0})
            args.push_back({nullptr, bits});
        args.insert(args.end(), {{partials.data()}, {&partials[leaves]}, {nullptr, tree::lanes}});
        const host_launch lanes = plan_lanes({}, choose_variant(code.native[0]), kernel, args);
        for (int64_t first = (lanes.size - 1) / chunk * chunk; first >= 0; first -= chunk)
            lanes.task(first, std::min(first + chunk, lanes.size));
        return partials;
    };
    for (const int64_t items : {1025, 1300, 1536})
        for (const int64_t chunk : {1, 7, 64, 300}) CHECK_SAME(leaves_from(items, chunk), leaves_from(items, 768));
}

// Loops of a graph that share a launch, fused or in a resident kernel, give what they give one at a time.
#include "support.hpp"

#include "core/runtime/device/registry.hpp"
#include "core/runtime/jit/jit_planner.hpp"

#include <algorithm>

using namespace core_test;

namespace {

using words = std::vector<uint64_t>;

enum class action { mix, mix_upper_half, rotate, total, swap };

struct instruction {
    action what;
    size_t to;
    size_t from;
};

constexpr auto mix = [](auto i, auto to, auto from, auto s) { to[i] = to[i] * 3 + from[i] + s; };
constexpr auto rotate = [](auto i, auto to, auto from) { to[i] = from[(i + to.size() / 2 + 1) % to.size()]; };

struct serial_machine {
    std::array<words, 3> arrays;
    uint64_t s = 1;

    void run(const instruction& next) {
        words& to = arrays[next.to];
        words& from = arrays[next.from];
        const size_t n = to.size();
        if (next.what == action::swap) return to.swap(from);
        if (next.what == action::total) s = std::accumulate(from.begin(), from.end(), uint64_t{0});
        for (size_t i = next.what == action::mix_upper_half ? n / 2 : 0; i < n && next.what != action::total; ++i)
            to[i] = next.what == action::rotate ? from[(i + n / 2 + 1) % n] : to[i] * 3 + from[i] + s;
    }
};

struct device_machine {
    std::array<orime::array<uint64_t>, 3> arrays;
    orime::scalar<uint64_t> s = 1;

    void run(const instruction& next) {
        orime::array<uint64_t>& to = arrays[next.to];
        orime::array<uint64_t>& from = arrays[next.from];
        const int64_t n = to.size();
        if (next.what == action::swap)
            orime::swap(to, from);
        else if (next.what == action::total)
            s = orime::loop(n).with(from).sum(element);
        else if (next.what == action::rotate)
            orime::loop(n).with(to, from).run(rotate);
        else
            orime::loop(orime::range(next.what == action::mix ? 0 : n / 2, n)).with(to, from, s).run(mix);
    }
};

void check_program(const std::vector<instruction>& program, size_t n) {
    constexpr int passes = 11;
    CAPTURE(n);
    random_numbers random(n);
    serial_machine expected;
    device_machine actual;
    for (size_t k = 0; k < expected.arrays.size(); ++k) {
        std::generate_n(std::back_inserter(expected.arrays[k]), n, [&] { return random.bits(); });
        actual.arrays[k] = orime::array(expected.arrays[k]);
    }
    for (int pass = 0; pass < passes; ++pass)
        for (const instruction& next : program) expected.run(next);

    const orime::graph pass = orime::record([&] {
        for (const instruction& next : program) actual.run(next);
    });
    CHECK(pass.run_until(orime::scalar<bool>(), passes).iterations == passes);
    CHECK(actual.s.get() == expected.s);
    for (size_t k = 0; k < expected.arrays.size(); ++k) CHECK_SAME(actual.arrays[k].to_vector(), expected.arrays[k]);
}

template <class Condition>
bool has_built(const Condition& condition) {
    const auto& planner = dynamic_cast<orime::detail::jit_planner&>(orime::detail::default_device().planner());
    return std::ranges::any_of(planner.kernels().all(), [&](const auto& entry) { return condition(entry.first); });
}

} // namespace

TEST_CASE("loops are fused, or made resident, only as far as their accesses allow") {
    const std::vector<instruction> program{{action::mix, 0, 1}, {action::mix, 1, 0},   {action::rotate, 2, 1},
                                           {action::mix, 1, 2}, {action::total, 0, 1}, {action::mix_upper_half, 2, 0}};
    for (const size_t n : {0U, 1U, 301U, 5001U}) check_program(program, n);
    if (runs_on_host()) return;
    check_program(program, 70'001);
    using orime::detail::kernel_key;
    CHECK(has_built([](const kernel_key& key) { return key.fused > 0; }));
    CHECK(has_built([](const kernel_key& key) { return key.what == kernel_key::phase::persistent; }));
}

TEST_CASE("random graphs give what serial code gives") {
    // Only a GPU runs many groups of a resident kernel side by side, and PoCL is slow to compile.
    const bool on_gpu = orime::device().kind() == orime::device_kind::gpu;
    for (uint64_t seed = 0; seed < (on_gpu ? 24 : 2); ++seed) {
        CAPTURE(seed);
        random_numbers random(seed);
        std::vector<instruction> program(static_cast<size_t>(random.between(2, 6)));
        for (instruction& next : program) {
            next = {static_cast<action>(random.between(0, 4)), static_cast<size_t>(random.between(0, 2)), 0};
            next.from = (next.to + static_cast<size_t>(random.between(1, 2))) % 3;
        }
        check_program(program, static_cast<size_t>(random.between(1, on_gpu ? 80'000 : 1000)));
    }
}

TEST_CASE(
    "a resident kernel reduces numbers of every width in the usual order, for more passes than one launch makes") {
    const int64_t n = orime::device().kind() == orime::device_kind::gpu ? 40'001 : 301;
    const orime::array<double> x(random_numbers(3).doubles(static_cast<size_t>(n)));
    const auto reduce = [&] {
        return orime::loop(n).with(x).reduce(
            std::tuple(orime::op::sum, orime::op::sum, orime::op::min, orime::op::logical_and), [](auto i, auto x) {
                return std::make_tuple(x[i], orime::cast<float>(x[i]), orime::cast<std::int8_t>(x[i] / 1e5),
                                       x[i] < 1e9);
            });
    };
    orime::scalar<double> sum;
    orime::scalar<float> float_sum;
    orime::scalar<std::int8_t> least;
    orime::scalar<bool> all;
    const orime::graph pass = orime::record([&] { std::tie(sum, float_sum, least, all) = reduce(); });
    const int64_t passes = orime::device().name().starts_with("check") ? 2 : 1100;
    CHECK(pass.run_until(orime::scalar<bool>(), passes).iterations == passes);
    const auto expected = reduce();
    CHECK(sum.get() == std::get<0>(expected).get());
    CHECK(float_sum.get() == std::get<1>(expected).get());
    CHECK(least.get() == std::get<2>(expected).get());
    CHECK(all.get() == std::get<3>(expected).get());
}

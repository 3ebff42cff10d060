// Records as the values of reductions.
#include "support.hpp"

using namespace layout_test;

namespace {

struct sample {
    std::int16_t counts[2];
    double value = 99; // No identity may start from this.
};
ORIME_RECORD(sample, counts, value);

constexpr int64_t term_count = 1009;

} // namespace

TEST_CASE("sum, min and max work field by field, with the bits of a reduction of that field") {
    std::vector<sample> data = random_records<sample>(term_count, 1);
    for (sample& next : data) next.counts[1] = static_cast<std::int16_t>(next.counts[1] * 600);
    const orime::array<sample, orime::aosoa<3>> p(data);
    int64_t wide_count = 0;
    const auto reduce = [&](int64_t items) {
        const auto [sum, least, most] = orime::loop(items).with(p).reduce(
            std::tuple(orime::op::sum, orime::op::min, orime::op::max),
            [](auto i, auto q) { return std::make_tuple(q[i], orime::load(q[i]), q[i]); });
        wide_count = sum.get().counts[1];
        const orime::scalar<sample> narrowed = sum;
        return std::vector{narrowed.get(), least.get(), most.get()};
    };

    const std::vector<sample> identities = {{{0, 0}, 0}, {{32767, 32767}, infinity}, {{-32768, -32768}, -infinity}};
    CHECK_FIELDS(reduce(0), identities);

    std::vector<sample> expected = identities;
    reals values;
    int64_t count = 0;
    for (const sample& next : data) {
        values.push_back(next.value);
        count += next.counts[1];
        for (size_t k = 0; k < 2; ++k) {
            expected[0].counts[k] = static_cast<std::int16_t>(expected[0].counts[k] + next.counts[k]);
            expected[1].counts[k] = std::min(expected[1].counts[k], next.counts[k]);
            expected[2].counts[k] = std::max(expected[2].counts[k], next.counts[k]);
        }
    }
    expected[0].value = total(values).get();
    expected[1].value = std::ranges::min(values);
    expected[2].value = std::ranges::max(values);
    CHECK_FIELDS(reduce(term_count), expected);
    CHECK(wide_count == count);
}

TEST_CASE("a record has its own identity and combine, under any layout, and its result feeds a later loop") {
    std::vector<padded> data = random_records<padded>(term_count, 2);
    const padded largest = std::ranges::max(data, {}, &padded::d);
    const auto larger = [](auto a, auto b) { return orime::select(b.d > a.d, b, a); };
    orime::array<padded, orime::soa> out(1);
    for (const auto& clause : {orime::copyin(data, orime::aos{}), orime::copyin(data, orime::soa{})}) {
        const orime::data_region region(clause);
        const auto best = orime::loop(term_count).with(data).reduce(padded{0, -infinity, 0}, larger, element);
        out.write()[0] = {};
        orime::loop(1).with(out, best).run([](auto i, auto q, auto value) { q[i] = value; });
        CHECK_FIELDS(out.to_vector(), {largest});
    }
}

TEST_CASE("a record that is no identity is refused") {
    const auto plus = [](auto a, auto b) { return a + b; };
    const auto pair = [](auto i) { return vec2<decltype(i)>{i, i}; };
    CHECK_ERROR(input_error, "identity", orime::loop(3).reduce(vec2<int64_t>{0, 1}, plus, pair));
}

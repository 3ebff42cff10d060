// What `automatic` chooses, in the cases that are clear on every kind of device.
#include "support.hpp"

using namespace layout_test;

namespace {

struct line {
    double v[8];
};
ORIME_RECORD(line, v);

constexpr int64_t line_count = 50'021; // A GPU's fixed cost of a conversion must not outweigh the array.

/// Records, with a stream over one of their fields and a gather of all.
class workload {
public:
    workload() {
        random_numbers random(2);
        for (int64_t& index : picks_.write()) index = random.between(0, line_count - 1);
    }

    [[nodiscard]] orime::layout_report layout() const { return orime::layout_of(lines_); }

    void stream() {
        orime::loop(line_count).named("stream").with(lines_).run([](auto i, auto p) { p[i].v[0] += 1; });
        for (line& next : expected_) next.v[0] += 1;
    }

    void gather() {
        orime::loop(line_count)
            .named("gather")
            .with(lines_, picks_, sums_)
            .run([](auto i, auto p, auto pick, auto sum) {
                auto all = orime::local(i, 0.0);
                for (int k = 0; k < 8; ++k) all += p[pick[i]].v[k];
                sum[i] = all;
            });
    }

    /// After a gather.
    void check_results() const {
        reals sums;
        for (const int64_t pick : picks_.read()) {
            const line& picked = expected_[static_cast<size_t>(pick)];
            sums.push_back(std::accumulate(std::begin(picked.v), std::end(picked.v), 0.0));
        }
        CHECK_SAME(sums_.to_vector(), sums);
        CHECK_FIELDS(lines_.to_vector(), expected_);
    }

private:
    std::vector<line> expected_ = random_records<line>(line_count, 1);
    orime::array<line> lines_{expected_};
    orime::array<int64_t> picks_{line_count};
    orime::array<double> sums_{line_count};
};

bool mentions(const orime::layout_report& report, const char* part) {
    return report.reason.find(part) != std::string::npos;
}

} // namespace

TEST_CASE("less than 64 KiB of records stay as declared, and more start as soa") {
    orime::array<quad> small(2047);
    orime::array<quad> large(2048);
    CHECK(mentions(orime::layout_of(large), "no device"));
    for (int pass = 0; pass < 20; ++pass) {
        add_b_to_a(small);
        add_b_to_a(large);
    }
    CHECK(orime::layout_of(small).name == "aos");
    CHECK(mentions(orime::layout_of(small), "64 KiB"));
    CHECK(orime::layout_of(large).name == "soa");
    CHECK(mentions(orime::layout_of(large), "\"add b\""));
    CHECK(mentions(orime::layout_of(large), "2 of 4 fields"));

    std::vector<quad> memory(2048);
    const orime::data_region region(orime::create(memory));
    CHECK(orime::layout_of(memory).name == "soa");
}

TEST_CASE("a gather of all fields leads to aos, and a stream leads back") {
    workload work;
    work.stream();
    CHECK(work.layout().name == "soa");
    for (int pass = 0; pass < 20; ++pass) work.gather();
    CHECK(work.layout().name == "aos");
    CHECK(mentions(work.layout(), "gathers 8 of 8 fields"));
    for (int pass = 0; pass < 60; ++pass) work.stream();
    CHECK(work.layout().name == "soa");
    work.gather();
    work.check_results();
}

TEST_CASE("alternating kernels do not thrash") {
    workload work;
    work.stream();
    std::string last = work.layout().name;
    int changes = 0;
    for (int pass = 1; pass < 80; ++pass) {
        pass % 2 == 0 ? work.stream() : work.gather();
        const std::string now = work.layout().name;
        changes += now != std::exchange(last, now) ? 1 : 0;
    }
    CHECK(changes <= 1);
    work.check_results();
}

TEST_CASE("a wrong order of dimensions is changed, and a right one is kept") {
    constexpr int64_t side = 601;
    const reals numbers = counting<double>(side * side);
    orime::array<double, orime::automatic, 2> across(orime::shaped(numbers, side, side));
    orime::array<double, orime::automatic, 2> along(orime::shape(side, side));
    constexpr int passes = 20;
    for (int pass = 0; pass < passes; ++pass)
        orime::loop(side, side).with(across, along).run([](auto i, auto j, auto a, auto b) { b(i, j) += a(j, i); });
    CHECK(orime::layout_of(across).name == "order<1, 0>");
    CHECK(mentions(orime::layout_of(across), "along dimension 0"));
    CHECK(orime::layout_of(along).name == "order<0, 1>");

    reals expected;
    for (int64_t i = 0; i < side; ++i)
        for (int64_t j = 0; j < side; ++j) expected.push_back(static_cast<double>(passes * (j * side + i)));
    CHECK_SAME(along.to_vector(), expected);
    CHECK_SAME(across.to_vector(), numbers);
}

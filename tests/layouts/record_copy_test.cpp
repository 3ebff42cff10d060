// Copies of records, references to them, and swaps: each acts as in C++, or is refused.
#include "support.hpp"

using namespace layout_test;

namespace record_copy_test {

using records = orime::array<mixed, orime::soa>;

void move_on(auto& body, auto&& other) {
    body.mass += 1;
    other.pos.x = orime::cast<float>(body.mass + other.mass);
}

TEST_CASE("references to records alias, copies may be read, and swap exchanges the values") {
    // On a pointer it is plain C++, with std::swap.
    constexpr auto kernel = [](auto i, auto p) {
        using std::swap;
        auto& first = p[2 * i];
        auto copy = p[2 * i + 1];
        p[2 * i].mass = copy.mass * 2;
        first.parts[1].d = first.pos.y;
        move_on(p[2 * i], p[2 * i]);
        auto& [x, y] = p[2 * i + 1].pos;
        x += y;
        auto grid = first.grid; // A C array gives a pointer.
        grid[1][i % 2] = 77;
        swap(p[2 * i], p[2 * i + 1]);
        swap(first.parts[0], first.parts[orime::cast<size_t>(i) % 2]);
        swap(first.grid, p[2 * i + 1].grid);
        auto value = orime::load(first.parts[0]);
        swap(value, p[2 * i + 1].parts[1]);
        first.parts[1].s = value.s;
    };
    std::vector<mixed> expected = random_records<mixed>(38, 1);
    records p(expected);
    orime::loop(19).with(p).run(kernel);
    for (int64_t i = 0; i < 19; ++i) kernel(i, expected.data());
    CHECK_FIELDS(p.to_vector(), expected);
}

TEST_CASE("records swap in an iteration's own array") {
    std::vector<padded> expected = random_records<padded>(6, 2);
    orime::array<padded, orime::aos> p(expected);
    orime::loop(3).with(p).run([](auto i, auto q) {
        auto own = orime::local_array<padded, 2>(i);
        own[0] = q[2 * i], own[1] = q[2 * i + 1];
        orime::swap(own[0], own[1]);
        q[2 * i] = own[0], q[2 * i + 1] = own[1];
    });
    for (size_t i = 0; i < 6; i += 2) std::swap(expected[i], expected[i + 1]);
    CHECK_FIELDS(p.to_vector(), expected);
}

TEST_CASE("a copy of a record is refused wherever it would act as a reference") {
    const std::vector<padded> original = random_records<padded>(2, 3);
    orime::array<padded, orime::soa> p(original);
    const auto once = orime::loop(1).with(p);
    const char* const changes = "changes a record that was taken by value";
    const char* const stale = "after a store to that field";
    CHECK_ERROR(kernel_error, changes, once.run([](auto i, auto q) { [](auto copy) { copy.d += 1; }(q[i]); }));
    CHECK_ERROR(kernel_error, changes, once.run([](auto i, auto q) {
        auto best = q[i];
        best = q[1];
    }));
    CHECK_ERROR(kernel_error, changes, once.run([](auto i, auto q) {
        auto [c, d, s] = q[i];
        orime::atomic_add(d, 1);
    }));
    CHECK_ERROR(kernel_error, stale, once.run([](auto i, auto q) { std::swap(q[i], q[1]); }));
    CHECK_ERROR(kernel_error, stale, once.run([](auto i, auto q) {
        auto own = orime::local_array<padded, 1>(i);
        const auto old = own[i];
        own[i].d = 1;
        const auto later = old;
        q[i].d = later.d;
    }));
    CHECK_FIELDS(p.to_vector(), original);

    records nested(1);
    CHECK_ERROR(kernel_error, changes, orime::loop(1).with(nested).run([](auto i, auto q) {
        auto parts = q[i].parts;
        parts[i].d = 1;
    }));
    CHECK_ERROR(kernel_error, changes, orime::loop(1).with(nested).run([](auto i, auto q) {
        auto copy = q[i];
        copy.grid[0][i] = 1;
    }));
}

} // namespace record_copy_test

// A new array is zeros wherever its first loop does not set it, and is not zeroed if that loop sets all of it.
#include "faulty_backend.hpp"

#include <orime/orime.hpp>

#include <doctest/doctest.h>

namespace {

constexpr std::int64_t blank_length = 100;

/// The next array of this size is likely to get the same memory.
void soil_memory(const orime::device& where) {
    orime::array<int> used(blank_length);
    orime::loop(blank_length).on(where).with(used).run([](auto i, auto x) { x[i] = 7; });
    REQUIRE(used.read()[0] == 7);
}

/// Sets every `step`-th element from `first` on to 1.
void set_ones(const orime::device& where, orime::array<int>& array, std::int64_t count, std::int64_t first,
              std::int64_t step) {
    orime::loop(count).on(where).with(array, first, step).run([](auto i, auto x, auto first, auto step) {
        x[first + i * step] = 1;
    });
}

TEST_CASE("what the first loop leaves of a new array is zero") {
    const orime::device where;
    // The whole array comes first and last, so that one launch's proof could be mistaken for another's.
    for (const auto& [count, first, step] :
         {std::tuple(100, 0, 1), {99, 0, 1}, {99, 1, 1}, {50, 0, 2}, {100, 99, -1}, {1, 5, 1}, {100, 0, 1}}) {
        soil_memory(where);
        orime::array<int> array(blank_length);
        set_ones(where, array, count, first, step);
        std::vector<int> expected(blank_length);
        for (std::int64_t i = 0; i < count; ++i) expected[static_cast<std::size_t>(first + i * step)] = 1;
        CHECK(array.to_vector() == expected);
    }

    soil_memory(where);
    orime::array<int> guarded(blank_length);
    orime::loop(blank_length).with(guarded).run([](auto i, auto x) { orime::when(i == 0, [&] { x[i] = 0; }); });
    CHECK(guarded.to_vector() == std::vector<int>(blank_length));
}

TEST_CASE("a new array that its first loop sets is not zeroed, unless that loop fails to start") {
    const auto [where, backend] = core_test::new_faulty_device();
    int zeroings = 0;
    backend->before_each_call = [&](std::string_view operation) { zeroings += operation == "zero" ? 1 : 0; };
    soil_memory(where);
    backend->before_each_call = nullptr;
    CHECK(zeroings == (orime::device().name().starts_with("check") ? 1 : 0));

    orime::array<int> array(blank_length);
    backend->fail("launch", 0);
    CHECK_THROWS_AS(set_ones(where, array, blank_length, 0, 1), orime::device_error);
    backend->mend();
    CHECK(array.to_vector() == std::vector<int>(blank_length));
}

} // namespace

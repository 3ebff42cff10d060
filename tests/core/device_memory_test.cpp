// The counters, and running out of memory.
#include "support.hpp"

using namespace core_test;

TEST_CASE("the counters follow launches, copies and memory") {
    const orime::device device;
    reals x(1000);
    const orime::device_counters before = device.counters();
    {
        const orime::data_region region(orime::copy(x));
        add(x, 1.0);
        add(x, 1.0);
        CHECK(device.counters().bytes_in_use - before.bytes_in_use == 8000); // The vector is aligned to 16 bytes.
    }
    const orime::device_counters after = device.counters();
    CHECK(after.launches - before.launches == 2);
    CHECK(after.copies_to_device - before.copies_to_device == 1);
    CHECK(after.copies_to_host - before.copies_to_host == 1);
    CHECK(after.bytes_in_use == before.bytes_in_use);
}

TEST_CASE("running out of memory gives the sizes, and the program goes on") {
    const orime::device_properties limits = orime::device().properties();
    REQUIRE(limits.memory_bytes > 0);
    orime::array<double> kept(counting<double>(10));
    add(kept, 1.0);

    orime::array<double> huge(int64_t{1} << 50);
    for (int attempt = 0; attempt < 2; ++attempt)
        CHECK_ERROR(device_error, "out of memory: 9007199254740992 bytes were asked for", add(huge, 1.0));
    CHECK(total(kept).get() == 55);
}

// CMake compiles this file without optimisation, so the CPU makes these loads.
TEST_CASE("a kernel may load a value that it never uses") {
    const reals on_host(64);
    const orime::array<double> row(64);
    const orime::array<double, orime::automatic, 2> table(orime::shape(64, 2));
    orime::array<double> out(64);
    orime::loop(64).with(on_host, row, table, out).run([](auto i, auto on_host, auto row, auto table, auto out) {
        static_cast<void>(on_host[i] + row[i] + table(i, 1));
        out[i] = 1;
    });
    CHECK(out.to_vector() == reals(64, 1.0));
}

TEST_CASE("a large array gets the host's memory of the last one of its size, and still starts as zeros") {
    static constexpr int64_t length = 40'001;
    const auto memory_of_temporary = [] {
        orime::array<double> temporary(length);
        const std::span<double> values = temporary.write();
        CHECK(std::ranges::count(values, 0.0) == length);
        std::ranges::fill(values, 1.0);
        return reinterpret_cast<std::uintptr_t>(values.data());
    };
    const std::uintptr_t first = memory_of_temporary();
    const reals between(length); // It would take that memory if the C library had it.
    const std::uintptr_t second = memory_of_temporary();
    // The check device gives each array pages of its own, to guard them.
    if (!orime::device().name().starts_with("check")) CHECK(second == first);
}

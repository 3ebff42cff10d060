// Transfers convert between layouts. They must keep every bit, and refuse a layout that would lose some.
#include "support.hpp"

#include <cstring>

using namespace layout_test;

namespace {

/// One in four floating-point numbers is a NaN with a payload, quiet or signalling.
template <class T>
std::vector<T> random_bits(size_t count) {
    random_numbers random(count);
    std::vector<T> elements(count);
    each_number(elements, [&]<class Number>(Number& number) {
        uint64_t bits = std::same_as<Number, bool> ? random.bits() % 2 : random.bits();
        if (std::floating_point<Number> && random.bits() % 4 == 0)
            bits |= sizeof(Number) == 8 ? uint64_t{0x7ff} << 52 : uint64_t{0xff} << 23;
        std::memcpy(&number, &bits, sizeof number);
    });
    return elements;
}

template <class T>
void check_round_trip(std::vector<T>& data, const orime::detail::data_clause& clause, const std::string& name) {
    INFO(name, ", ", data.size(), " elements");
    const std::vector<T> original = data;
    const orime::data_region region(clause);
    CHECK(orime::layout_of(data).name == name);
    std::ranges::fill(data, T{});
    orime::update_host(data);
    CHECK_FIELDS(data, original);
}

enum class fault { too_small, misaligned, overlapping, negative, midway };

template <fault Which>
struct faulty {
    static int64_t bytes(const std::array<int64_t, 1>& extents, orime::element_size element) {
        return extents[0] * element.declared + (Which == fault::too_small ? -1 : 8);
    }
    template <class Index>
    static Index offset(const std::array<Index, 1>& index, const std::array<Index, 1>& /*extents*/,
                        orime::element_size element, const orime::field_place<Index>& field) {
        const int64_t shift = Which == fault::misaligned ? 4 : Which == fault::negative ? -8 : 0;
        if constexpr (Which == fault::midway)
            return orime::select(index[0] == 50, 49, index[0]) * element.declared + field.declared;
        return index[0] * (Which == fault::overlapping ? 8 : element.declared) + field.declared + shift;
    }
};

} // namespace

TEST_CASE("a round trip through any layout keeps every bit of a record") {
    for (const size_t count : {1U, 31U, 1009U}) {
        auto data = random_bits<mixed>(count);
        check_round_trip(data, orime::copyin(data, orime::aos{}), "aos");
        check_round_trip(data, orime::copyin(data, orime::soa{}), "soa");
        check_round_trip(data, orime::copyin(data, orime::aosoa<8>{}), "aosoa<8>");
        check_round_trip(data, orime::copyin(data, orime::aosoa<3>{}), "aosoa<3>");
        check_round_trip(data, orime::copyin(data, hot_cold{}), "custom");
        check_round_trip(data, orime::copyin(data), count > 1000 ? "soa" : "aos");
    }
}

TEST_CASE("a round trip keeps every bit in several dimensions") {
    auto records = random_bits<padded>(13 * 131);
    check_round_trip(records, orime::copyin(orime::shaped(records, 13, 131), tiled{}), "custom");
    check_round_trip(records, orime::copyin(orime::shaped(records, 131, 13), orime::order<1, 0>{}), "order<1, 0>");
    auto numbers = random_bits<float>(2 * 3 * 5 * 1 * 7 * 3);
    check_round_trip(numbers, orime::copyin(orime::shaped(numbers, 2, 3, 5, 1, 7, 3), orime::order<5, 0, 3, 1, 4, 2>{}),
                     "order<5, 0, 3, 1, 4, 2>");
}

TEST_CASE("a round trip in several pieces keeps every bit") {
    auto data = random_bits<mixed>(150'001);
    REQUIRE(data.size() * sizeof(mixed) > size_t{12} << 20);
    check_round_trip(data, orime::copyin(data, orime::soa{}), "soa");
    check_round_trip(data, orime::copyin(data, orime::aosoa<3>{}), "aosoa<3>");
    check_round_trip(data, orime::copyin(data, hot_cold{}), "custom");
    // The pieces end within rows.
    auto records = random_bits<padded>(727 * 733);
    check_round_trip(records, orime::copyin(orime::shaped(records, 727, 733), tiled{}), "custom");
    check_round_trip(records, orime::copyin(orime::shaped(records, 727, 733), orime::order<1, 0>{}), "order<1, 0>");
}

TEST_CASE("a round trip that bypasses a CPU's caches keeps every bit" * doctest::test_suite("huge")) {
    auto data = random_bits<mixed>((size_t{100} << 20) / sizeof(mixed) + 1);
    check_round_trip(data, orime::copyin(data, orime::soa{}), "soa");
    check_round_trip(data, orime::copyin(data, orime::aosoa<16>{}), "aosoa<16>");
}

TEST_CASE("per_device gives the layout for the kind of device") {
    auto data = random_bits<mixed>(31);
    check_round_trip(data, orime::copyin(data, orime::per_device<orime::aosoa<8>, orime::soa>{}),
                     orime::device().kind() == orime::device_kind::gpu ? "soa" : "aosoa<8>");
}

TEST_CASE("a faulty layout is refused before it touches memory") {
    auto data = random_bits<quad>(100);
    CHECK_ERROR(input_error, "lies outside", orime::data_region(orime::copy(data, faulty<fault::too_small>{})));
    CHECK_ERROR(input_error, "lies outside", orime::data_region(orime::copy(data, faulty<fault::negative>{})));
    CHECK_ERROR(input_error, "not aligned", orime::data_region(orime::create(data, faulty<fault::misaligned>{})));
    CHECK_ERROR(input_error, "overlaps", orime::data_region(orime::copyout(data, faulty<fault::overlapping>{})));
    CHECK_ERROR(input_error, "overlaps", orime::data_region(orime::copy(data, faulty<fault::midway>{})));
    CHECK_ERROR(input_error, "in no data region", orime::layout_of(data));

    orime::array<quad, faulty<fault::overlapping>> array(data);
    for (int attempt = 0; attempt < 2; ++attempt)
        CHECK_ERROR(input_error, "overlaps", orime::loop(1).with(array).run([](auto i, auto p) { p[i].a = 0; }));
    CHECK_FIELDS(array.to_vector(), random_bits<quad>(100));
}

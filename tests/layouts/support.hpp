// What the tests of records and layouts share: records, two layouts of a user's own, and comparisons field by field.
#pragma once

#include "tests/core/support.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace layout_test {

using namespace core_test;

/// Has padding inside and at its end.
struct padded {
    char c;
    double d;
    short s;
};
ORIME_RECORD(padded, c, d, s);

template <class T>
struct vec2 {
    T x, y;
};
ORIME_RECORD_TEMPLATE(vec2, x, y);

template <class T>
vec2<T> operator+(const vec2<T>& a, const vec2<T>& b) {
    return {a.x + b.x, a.y + b.y};
}

/// Every size of number, and every kind of member.
struct mixed {
    bool flag;
    double mass;
    vec2<float> pos;
    std::int16_t grid[2][2];
    std::array<padded, 2> parts;
    std::uint8_t tag;
};
ORIME_RECORD(mixed, flag, mass, pos, grid, parts, tag);

struct quad {
    double a, b, c, d;
};
ORIME_RECORD(quad, a, b, c, d);

/// Tiles of 4 x 4 elements, each a structure of arrays.
struct tiled {
    static int64_t bytes(const std::array<int64_t, 2>& extents, orime::element_size element) {
        return (extents[0] + 3) / 4 * ((extents[1] + 3) / 4) * 16 * element.packed;
    }
    template <class Index>
    static Index offset(const std::array<Index, 2>& index, const std::array<Index, 2>& extents,
                        orime::element_size element, const orime::field_place<Index>& field) {
        const Index tile = index[0] / 4 * ((extents[1] + 3) / 4) + index[1] / 4;
        return (tile * element.packed + field.packed) * 16 + (index[0] % 4 * 4 + index[1] % 4) * field.size;
    }
};

/// The first 16 bytes of all records, then the rest of all.
struct hot_cold {
    static constexpr int64_t hot = 16;

    static int64_t bytes(const std::array<int64_t, 1>& extents, orime::element_size element) {
        return extents[0] * element.declared;
    }
    template <class Index>
    static Index offset(const std::array<Index, 1>& index, const std::array<Index, 1>& extents,
                        orime::element_size element, const orime::field_place<Index>& field) {
        return field.declared + orime::select(field.declared < hot, index[0] * hot,
                                              (extents[0] - 1) * hot + index[0] * (element.declared - hot));
    }
};

/// Calls f(number) for each number in the elements, and so leaves padding out.
template <class Elements, class Function>
void each_number(Elements&& elements, const Function& f) {
    using element = std::remove_cvref_t<decltype(elements[0])>;
    for (auto& next : elements) orime::detail::for_each_number<element>([&](auto, auto& number) { f(number); }, next);
}

/// Every bit counts, a NaN's payload too.
template <class T>
std::vector<uint64_t> bits_in(std::span<const T> elements) {
    std::vector<uint64_t> bits;
    each_number(elements, [&](auto number) { bits.push_back(orime::detail::to_bits(number)); });
    return bits;
}

template <class T>
std::string field_difference(const std::vector<T>& actual, const std::vector<T>& expected) {
    return difference(bits_in<T>(actual), bits_in<T>(expected));
}

#define CHECK_FIELDS(actual, ...) CHECK(layout_test::field_difference(actual, __VA_ARGS__) == "")

/// Small integers, and fractions that make every operation round.
template <class T>
std::vector<T> random_records(size_t count, uint64_t seed) {
    random_numbers random(seed);
    std::vector<T> records(count);
    each_number(records, [&]<class Number>(Number& number) {
        if constexpr (std::floating_point<Number>)
            number = static_cast<Number>(random.between(-999'999, 999'999)) / 977;
        else
            number = static_cast<Number>(random.between(0, std::same_as<Number, bool> ? 1 : 50));
    });
    return records;
}

template <class T>
std::vector<orime::detail::data_clause> each_addressing(std::vector<T>& data) {
    return {orime::copy(data, orime::aos{}), orime::copy(data, orime::soa{}), orime::copy(data, orime::aosoa<3>{})};
}

/// Enough to pass 64 KiB, below which the library leaves layouts alone.
inline constexpr size_t many_quads = 4099;

/// p[i].a += p[i].b: it touches two fields and writes one. Each is compiled once, in shared_loops.cpp.
void add_b_to_a(std::span<quad> p, const orime::device& where = {});
void add_b_to_a(orime::array<quad>& p, const orime::device& where = {});
void add_b_to_a(orime::array<quad, orime::soa>& p, const orime::device& where = {});

/// The same in plain code.
inline std::vector<quad> after_adding(std::vector<quad> quads, int times = 1) {
    for (quad& next : quads)
        for (int k = 0; k < times; ++k) next.a += next.b;
    return quads;
}

} // namespace layout_test

// c = a b in two ways. Both add the products in the same order, so they give the same bits.
#pragma once

#include <orime/orime.hpp>

#include <array>

namespace matrix_product {

using matrix = orime::array<float, orime::order<0, 1>, 2>;

inline void naive(const matrix& a, const matrix& b, matrix& c, const orime::device& device) {
    orime::loop(c.extent(0), c.extent(1))
        .named("naive_product")
        .on(device)
        .with(a, b, c)
        .run([](auto i, auto j, auto a, auto b, auto c) {
            auto sum = orime::local(i, 0.0F);
            for (auto k : orime::range(0, a.extent(1))) sum = orime::fma(a(i, k), b(k, j), sum);
            c(i, j) = sum;
        });
}

inline constexpr int tile = 32;
inline constexpr int rows_per_lane = 4;
// With more, a's values no longer fit in the CPU's vector registers.
#ifdef __AVX512F__
inline constexpr int unrolled = 8;
#else
inline constexpr int unrolled = 4;
#endif

inline constexpr auto inside = [](auto m, auto i, auto j) {
    const auto has_row = i < m.extent(0), has_column = j < m.extent(1);
    return has_row & has_column;
};
inline constexpr auto element = [](auto m, auto i, auto j) { return m(i, j); };
inline constexpr auto element_or_zero = [](auto m, auto i, auto j) {
    return orime::select(inside(m, i, j), [&] { return m(i, j); }, 0.0F);
};

inline constexpr auto load_tile = [](auto gang, auto& part, auto m, auto top, auto left) {
    const auto load = [&](auto read) {
        gang.each([&](auto y, auto x) {
            for (int r = 0; r < rows_per_lane; ++r) {
                const auto row = y * rows_per_lane + r;
                part(row, x) = read(m, top + row, left + x);
            }
        });
    };
    // Most tiles are whole, and need no test for each element.
    orime::when(inside(m, top + tile - 1, left + tile - 1), [&] { load(element); }, [&] { load(element_or_zero); });
};

/// A gang makes one tile of c. Each lane has a few rows of one column, so a value of b is read once for all of them.
inline constexpr auto multiply_tiles = [](auto gang, auto top, auto left, auto a, auto b, auto c) {
    auto a_tile = orime::shared<float, tile, tile>(gang);
    auto b_tile = orime::shared<float, tile, tile>(gang);
    const auto zeros = [&] { return orime::per_lane(gang, 0.0F); };
    const std::array<decltype(zeros()), rows_per_lane> sums{zeros(), zeros(), zeros(), zeros()};

    for (auto first : orime::range(0, a.extent(1), tile)) {
        load_tile(gang, a_tile, a, top, first);
        load_tile(gang, b_tile, b, first, left);

        // `each` is a CPU's vector loop, so the loops inside it are short ones that unroll.
        for (auto start : orime::range(0, gang.extent(1), unrolled)) {
            gang.each([&](auto y, auto x) {
                for (int k = 0; k < unrolled; ++k)
                    for (std::size_t r = 0; r < rows_per_lane; ++r)
                        sums[r](y, x) = orime::fma(a_tile(y * rows_per_lane + int(r), start + k), b_tile(start + k, x),
                                                   sums[r](y, x));
            });
        }
    }
    const auto store = [&](auto has) {
        gang.each([&](auto y, auto x) {
            for (std::size_t r = 0; r < rows_per_lane; ++r) {
                const auto i = top + y * rows_per_lane + int(r), j = left + x;
                orime::when(has(c, i, j), [&] { c(i, j) = sums[r](y, x); });
            }
        });
    };
    orime::when(
        inside(c, top + tile - 1, left + tile - 1), [&] { store([](auto...) { return true; }); },
        [&] { store(inside); });
};

inline void tiled(const matrix& a, const matrix& b, matrix& c, const orime::device& device) {
    orime::loop(orime::range(0, c.extent(0), tile), orime::range(0, c.extent(1), tile))
        .gangs<tile / rows_per_lane, tile>()
        .named("tiled_product")
        .on(device)
        .with(a, b, c)
        .run(multiply_tiles);
}

} // namespace matrix_product

// c = a b in two ways. Both add the products in the same order, so they give the same bits.
#pragma once

#include <orime/orime.hpp>

#include <array>
#include <cmath>

namespace matrix_product {

using matrix = orime::array<float, orime::order<0, 1>, 2>;

inline void naive(const matrix& a, const matrix& b, matrix& c, const orime::device& device) {
    orime::loop(c.extent(0), c.extent(1)).named("naive_product").on(device).run([&](int i, int j) {
        float sum = 0;
        for (int k = 0; k < a.extent(1); ++k) sum = std::fma(a(i, k), b(k, j), sum);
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

/// Calls use(y, x, r, row) for the r-th element of lane (y, x) in the tile at (top, left), or skip(row, x) if that lies
/// beyond the matrix.
void for_tile(orime::gang gang, const matrix& m, int top, int left, const auto& use, const auto& skip) {
    const auto inside = [&](int row, int x) { return top + row < m.extent(0) && left + x < m.extent(1); };
    const auto visit = [&](const auto& has) {
        gang.each([&](int y, int x) {
            for (int r = 0; r < rows_per_lane; ++r) {
                const int row = y * rows_per_lane + r;
                has(row, x) ? use(y, x, r, row) : skip(row, x);
            }
        });
    };
    // Most tiles are whole, and need no test for each element.
    if (inside(tile - 1, tile - 1))
        visit([](int, int) { return true; });
    else
        visit(inside);
}

void load_tile(orime::gang gang, auto& part, const matrix& m, int top, int left) {
    for_tile(
        gang, m, top, left, [&](int, int x, int, int row) { part(row, x) = m(top + row, left + x); },
        [&](int row, int x) { part(row, x) = 0; });
}

/// A gang makes one tile of c. Each lane has a few rows of one column, so a value of b is read once for all of them.
inline void tiled(const matrix& a, const matrix& b, matrix& c, const orime::device& device) {
    const auto tiles = orime::loop(orime::range(0, c.extent(0), tile), orime::range(0, c.extent(1), tile));
    tiles.gangs<tile / rows_per_lane, tile>()
        .named("tiled_product")
        .on(device)
        .run([&](orime::gang gang, int top, int left) {
            auto a_tile = orime::shared<float, tile, tile>(gang);
            auto b_tile = orime::shared<float, tile, tile>(gang);
            auto sums = orime::per_lane(gang, std::array<float, rows_per_lane>{});
            const auto sum = [&](int y, int x, int r) -> float& { return sums(y, x)[static_cast<std::size_t>(r)]; };

            for (int first = 0; first < a.extent(1); first += tile) {
                load_tile(gang, a_tile, a, top, first);
                load_tile(gang, b_tile, b, first, left);
                // `each` is a CPU's vector loop, so the loops inside it are short ones that unroll.
                for (int start = 0; start < tile; start += unrolled) {
                    gang.each([&](int y, int x) {
                        for (int k = start; k < start + unrolled; ++k)
                            for (int r = 0; r < rows_per_lane; ++r)
                                sum(y, x, r) = std::fma(a_tile(y * rows_per_lane + r, k), b_tile(k, x), sum(y, x, r));
                    });
                }
            }
            for_tile(
                gang, c, top, left, [&](int y, int x, int r, int row) { c(top + row, left + x) = sum(y, x, r); },
                [](int, int) {});
        });
}

} // namespace matrix_product

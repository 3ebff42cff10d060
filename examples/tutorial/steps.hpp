// One CG solver at each step of docs/tutorial.md. All start from x = 0, and return their iterations.
#pragma once

#include <cstdint>
#include <vector>

using vector = std::vector<double>;

struct matrix {
    std::vector<unsigned> start, column;
    vector value;
};

/// Of |r|² / |b|².
inline constexpr double tolerance = 1e-16;
inline constexpr std::int64_t most_iterations = 1000;

std::int64_t serial(const matrix& a, const vector& b, vector& x);
std::int64_t with_loops(const matrix& a, const vector& b, vector& x);
std::int64_t with_region(const matrix& a, const vector& b, vector& x);
std::int64_t with_graph(const matrix& a, const vector& b, vector& x);
std::int64_t with_solver(const matrix& a, const vector& b, vector& x);

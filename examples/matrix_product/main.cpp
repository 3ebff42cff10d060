// A matrix product as a plain loop, and by gangs that keep tiles in shared memory.
#include "matrix_product.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>

int main() {
    using matrix_product::matrix;
    constexpr std::size_t rows = 150, inner = 77, columns = 203;
    matrix a(orime::shape(rows, inner)), b(orime::shape(inner, columns));
    std::mt19937 random(1);
    std::uniform_real_distribution<float> number(-1, 1);
    for (float& value : a.write()) value = number(random);
    for (float& value : b.write()) value = number(random);

    const std::vector<float> left = a.to_vector(), right = b.to_vector();
    std::vector<float> expected(rows * columns);
    for (std::size_t i = 0; i < rows; ++i)
        for (std::size_t k = 0; k < inner; ++k)
            for (std::size_t j = 0; j < columns; ++j)
                expected[i * columns + j] =
                    std::fma(left[i * inner + k], right[k * columns + j], expected[i * columns + j]);

    const orime::device device;
    const auto check = [&](const char* name, const auto& multiply) {
        matrix c(orime::shape(rows, columns));
        multiply(a, b, c, device);
        const bool agrees = std::ranges::equal(c.read(), expected);
        std::cout << "the " << name << " product on " << device.name()
                  << (agrees ? " has the bits of" : " DIFFERS from") << " the serial code's\n";
        return agrees;
    };
    const bool naive_agrees = check("naive", matrix_product::naive);
    const bool tiled_agrees = check("tiled", matrix_product::tiled);
    return naive_agrees && tiled_agrees ? 0 : 1;
}

// Saves a picture in shades of grey, as a PGM file.
#pragma once

#include <algorithm>
#include <fstream>
#include <stdexcept>
#include <string>

/// shade(row, column) goes from 0 for black to 1 for white.
template <class Shade>
void save_picture(const std::string& path, int rows, int columns, const Shade& shade) {
    std::ofstream file(path, std::ios::binary);
    file << "P5\n" << columns << ' ' << rows << "\n255\n";
    for (int row = 0; row < rows; ++row)
        for (int column = 0; column < columns; ++column)
            file.put(static_cast<char>(static_cast<int>(255 * std::clamp(shade(row, column), 0.0, 1.0))));
    if (!file.flush()) throw std::runtime_error("could not write " + path);
}

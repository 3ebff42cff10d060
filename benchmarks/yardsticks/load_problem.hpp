// Loads a problem's matrix by name, from a well-formed Matrix Market file or from a generator.
#pragma once

#include <algorithm>
#include <fstream>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

#include "generated_problems.hpp"
#include "linear_system.hpp"

namespace yardsticks {

/// Reads only uncompressed "coordinate real" files.
inline csr_matrix read_clean_matrix_market(const std::string& path) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line)) throw std::runtime_error("cannot read the file");
    const bool symmetric = line.find("symmetric") != std::string::npos;
    while (std::getline(file, line) && (line.empty() || line[0] == '%')) continue;
    csr_matrix a;
    std::istringstream(line) >> a.rows;

    std::vector<std::tuple<int, int, double>> entries;
    int i = 0, j = 0;
    for (double value = 0; file >> i >> j >> value;) {
        if (std::min(i, j) < 1 || std::max(i, j) > a.rows) throw std::runtime_error("an index is out of range");
        entries.emplace_back(i - 1, j - 1, value);
        if (symmetric && i != j) entries.emplace_back(j - 1, i - 1, value);
    }
    if (entries.empty() || !file.eof()) throw std::runtime_error("not a plain \"coordinate real\" file");

    std::sort(entries.begin(), entries.end());
    a.start.assign(a.rows + 1, 0);
    for (const auto& [row, column, value] : entries) {
        ++a.start[row + 1];
        a.column.push_back(column);
        a.value.push_back(value);
    }
    std::partial_sum(a.start.begin(), a.start.end(), a.start.begin());
    return a;
}

/// Takes "stencil7:M", "stencil27:M", "mesh1:M", "mesh3:M" or a path.
inline csr_matrix load_problem(const std::string& name) {
    const std::string kind = name.substr(0, name.find(':') + 1);
    const auto side = [&] { return std::stoi(name.substr(kind.size())); };
    if (kind == "stencil7:") return stencil(7, side());
    if (kind == "stencil27:") return stencil(27, side());
    if (kind == "mesh1:") return mesh(1, side());
    if (kind == "mesh3:") return mesh(3, side());
    return read_clean_matrix_market(name);
}

} // namespace yardsticks

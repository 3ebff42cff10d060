// Reading and writing Matrix Market files. Every failure is an input_error of the form "file:line: cause".
#pragma once

#include <orime/csr.hpp>
#include <orime/error.hpp>

#include <filesystem>
#include <span>
#include <vector>

namespace orime {

/// Reads a real matrix, gzipped or not. A stored triangle is mirrored, and repeated entries add up in file order.
[[nodiscard]] csr_matrix read_matrix_market(const std::filesystem::path& path);

/// Reads an n x 1 or 1 x n matrix, a `vector` object, or a plain column of numbers without a banner.
[[nodiscard]] std::vector<double> read_matrix_market_vector(const std::filesystem::path& path);

/// Writes an n x 1 array that reads back bit for bit. An earlier file stays whole until the new one is complete.
void write_matrix_market_vector(const std::filesystem::path& path, std::span<const double> values);

} // namespace orime

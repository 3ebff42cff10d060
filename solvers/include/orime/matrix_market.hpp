/// \file
/// Reading and writing Matrix Market files.
#pragma once

#include <orime/csr.hpp>
#include <orime/error.hpp>

#include <filesystem>
#include <span>
#include <vector>

namespace orime {

/// Reads a real matrix in coordinate or array format, gzipped or not. A stored triangle is mirrored, and repeated
/// entries add up in file order.
/// \throws input_error, in the form `file:line: cause`, if the file is unreadable, malformed, or too large for the
/// memory.
[[nodiscard]] csr_matrix read_matrix_market(const std::filesystem::path& path);

/// Reads an n x 1 or 1 x n matrix, a `vector` object, or a plain column of numbers without a banner.
/// \throws input_error as read_matrix_market() does, and for a matrix of any other shape.
[[nodiscard]] std::vector<double> read_matrix_market_vector(const std::filesystem::path& path);

/// Writes an n x 1 array that reads back bit for bit. An earlier file stays whole until the new one is complete.
/// \throws input_error if a value is NaN or infinite, or if the file cannot be written.
void write_matrix_market_vector(const std::filesystem::path& path, std::span<const double> values);

} // namespace orime

// Reads a dense table of numbers, such as a mesh's coordinates.
#pragma once

#include <filesystem>
#include <vector>

namespace orime::detail {

struct number_table {
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::vector<double> values = {}; ///< They go row by row.
};

enum class table_columns {
    all,
    axes ///< If a heading names x, y and perhaps z, only those columns are read, in that order.
};

/// Takes a Matrix Market matrix, or plain lines of numbers. Throws input_error as read_matrix_market does, and if the
/// table has more than `most_values`.
[[nodiscard]] number_table read_table(const std::filesystem::path& path, std::size_t most_values, table_columns wanted);

} // namespace orime::detail

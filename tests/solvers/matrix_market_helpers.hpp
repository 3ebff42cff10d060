// Short ways to state what a file should give.
#pragma once

#include "tests/scratch_folder.hpp"

#include <orime/matrix_market.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace matrix_market_test {

using namespace file_test;
using dense_matrix = std::vector<std::vector<double>>;

inline std::string replace_all(std::string_view text, std::string_view old_part, std::string_view new_part) {
    std::string result;
    for (std::size_t at = 0; (at = text.find(old_part)) != std::string::npos; text.remove_prefix(at + old_part.size()))
        result.append(text.substr(0, at)).append(new_part);
    return result.append(text);
}

/// Expands "MM" to the start of a banner, and " / " to a line break.
inline std::string file_text(const std::string& shorthand) {
    return replace_all(replace_all(shorthand, "MM", "%%MatrixMarket matrix"), " / ", "\n") + "\n";
}

inline orime::csr_matrix read_bytes(std::string_view bytes) {
    return orime::read_matrix_market(scratch_folder().write(bytes));
}

inline orime::csr_matrix read_text(const std::string& shorthand) { return read_bytes(file_text(shorthand)); }

inline std::vector<double> read_vector_text(const std::string& shorthand) {
    return orime::read_matrix_market_vector(scratch_folder().write(file_text(shorthand)));
}

/// Also checks that the columns of each row ascend.
inline dense_matrix dense(const orime::csr_matrix& matrix) {
    REQUIRE(std::ssize(matrix.row_start) == matrix.rows + 1);
    REQUIRE(matrix.row_start.back() == std::ssize(matrix.value));
    dense_matrix rows;
    for (std::size_t row = 0, k = 0; row + 1 < matrix.row_start.size(); ++row) {
        rows.emplace_back(static_cast<std::size_t>(matrix.columns));
        for (std::int32_t previous = -1; k < static_cast<std::size_t>(matrix.row_start[row + 1]); ++k) {
            REQUIRE(matrix.column[k] > previous);
            previous = matrix.column[k];
            rows.back().at(static_cast<std::size_t>(previous)) = matrix.value[k];
        }
    }
    return rows;
}

inline void check_refusal(const std::function<void()>& action, std::string_view part_of_message) {
    std::string message = "no error";
    try {
        action();
    } catch (const orime::input_error& error) {
        message = error.what();
    }
    INFO("expected: ", std::string(part_of_message), "\nreceived: ", message);
    CHECK(message.find(part_of_message) != std::string::npos);
}

} // namespace matrix_market_test

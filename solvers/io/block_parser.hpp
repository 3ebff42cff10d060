// Turns a block of lines into entries.
#pragma once

#include "solvers/io/entry_list.hpp"
#include "solvers/io/file_position.hpp"
#include "solvers/io/header.hpp"

#include <string_view>

namespace orime::detail {

class block_parser {
public:
    explicit block_parser(const matrix_header& header) : header_(header) {}

    /// `text` is the lines of a text_block, and `position` the line before them. Throws input_error for the first
    /// mistake, which may be an entry beyond those `expected`.
    void parse(std::string_view text, file_position position, std::int64_t expected);

    /// In an array file, the entries have no indices yet.
    [[nodiscard]] std::span<const matrix_entry> entries() const { return {entries_.data(), count_}; }
    /// Their entries and lines count from the start of the block.
    [[nodiscard]] std::span<const line_mark> marks() const { return marks_; }
    [[nodiscard]] std::int64_t lines() const { return lines_; }

private:
    /// Counts entries that are on the next lines, one on each.
    void count_entries(std::size_t count);

    matrix_header header_;
    std::vector<matrix_entry> entries_;
    std::size_t count_ = 0;
    std::vector<line_mark> marks_;
    std::int64_t lines_ = 0;
};

} // namespace orime::detail

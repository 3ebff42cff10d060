// Hands out the rest of a file to threads, in numbered blocks of whole lines.
#pragma once

#include "solvers/io/line_reader.hpp"

#include <mutex>
#include <string>

namespace orime::detail {

struct text_block {
    /// So many bytes after the lines may be read. If the last line has no end, the first of them is LF.
    static constexpr std::size_t padding = 2;

    std::int64_t number = 0;
    std::string_view lines;   ///< They end in LF, CRLF or CR. A line that is too long may be cut, above the limit.
    std::string read_failure; ///< If there is one, there are no lines.
    std::string buffer;
};

class text_blocks {
public:
    explicit text_blocks(line_reader& reader) : reader_(reader), plain_bytes_(reader.plain_file_bytes().value_or(0)) {}

    /// Gives false at the end of the file. Threads may call it at once.
    bool take(text_block& block);

private:
    bool take_streamed(text_block& block);
    void take_lines_starting_from(std::int64_t offset, text_block& block) const;
    std::string_view read_at(std::int64_t offset, std::size_t bytes, text_block& block) const;

    line_reader& reader_;
    std::int64_t plain_bytes_;
    std::mutex taking_;
    std::int64_t taken_ = 0;
    std::optional<std::int64_t> offset_; ///< Where the next block starts, once each thread reads for itself.
};

} // namespace orime::detail

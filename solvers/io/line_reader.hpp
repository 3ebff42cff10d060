// Streams the lines of a text file, gzipped or not, and knows where it is for error messages.
#pragma once

#include "solvers/io/file_position.hpp"

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's name.

namespace orime::detail {

/// The cause, for a message, of a read that failed with this errno.
[[nodiscard]] std::string cannot_read(int system_error);

class line_reader : public file_position {
public:
    /// The path must outlive the reader.
    explicit line_reader(const std::filesystem::path& path);

    /// The next line without its LF, CRLF or CR, valid until the next call; nothing at the end of the file.
    [[nodiscard]] std::optional<std::string_view> next();
    /// Text that is buffered but not yet returned. At first, that is the start of the file.
    [[nodiscard]] std::string_view peek() const { return {buffer_.data() + begin_, end_ - begin_}; }

    /// Takes the whole lines that are buffered, reading more if there are none, and does not count them. The text
    /// is valid until the next call, and empty at the end of the file or if read_failure() has a cause.
    [[nodiscard]] std::string_view next_lines();
    [[nodiscard]] const std::string& read_failure() const { return read_failure_; }

    /// An upper bound on the unpacked size; nothing for a pipe.
    [[nodiscard]] std::optional<std::uintmax_t> max_text_bytes() const;

    /// The size of a file that is neither packed nor a pipe, and so can be read at any place through descriptor().
    [[nodiscard]] std::optional<std::int64_t> plain_file_bytes() const;
    [[nodiscard]] int descriptor() const { return descriptor_; }
    /// Where in a plain file the text after next_lines() begins.
    [[nodiscard]] std::int64_t offset() const;

private:
    bool refill();
    void require_read() const;
    void unify_line_ends(std::size_t from);

    int descriptor_; ///< zlib closes it.
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::string read_failure_;
    bool after_carriage_return_ = false; ///< A CRLF may straddle two blocks.
};

} // namespace orime::detail

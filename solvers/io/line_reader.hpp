// Streams the lines of a text file, gzipped or not, and knows where it is for error messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

struct gzFile_s;

namespace orime::detail {

class line_reader {
public:
    static constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

    explicit line_reader(const std::filesystem::path& path);

    /// The next line without its LF, CRLF or CR, valid until the next call; nothing at the end of the file.
    [[nodiscard]] std::optional<std::string_view> next();
    /// Text that is buffered but not yet returned. At first, that is the start of the file.
    [[nodiscard]] std::string_view peek() const { return {buffer_.data() + begin_, end_ - begin_}; }

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] std::int64_t line_number() const { return line_number_; }
    /// An upper bound on the unpacked size; nothing for a pipe.
    [[nodiscard]] std::optional<std::uintmax_t> max_text_bytes() const;

    /// Throws input_error, blaming the line last returned.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_at(std::int64_t line_number, std::string_view cause) const;

private:
    bool refill();
    void unify_line_ends(std::size_t from);

    std::filesystem::path path_;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
    std::vector<char> buffer_;
    std::size_t begin_ = 0;
    std::size_t end_ = 0;
    std::int64_t line_number_ = 0;
    bool after_carriage_return_ = false; ///< A CRLF may straddle two blocks.
};

} // namespace orime::detail

// The line of a file that is being read, for error messages.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace orime::detail {

inline constexpr std::size_t max_line_bytes = std::size_t{1} << 20;

/// A file may have so much text, and more for each entry so far. Gzip could otherwise hide hours of comments in it.
inline constexpr std::int64_t free_text_bytes = std::int64_t{16} << 20;
inline constexpr std::int64_t text_bytes_per_entry = 1024;

class file_position {
public:
    /// It starts before the first line. The path must outlive it.
    explicit file_position(const std::filesystem::path& path) : path_(&path) {}

    [[nodiscard]] const std::filesystem::path& path() const { return *path_; }
    [[nodiscard]] std::int64_t line_number() const { return line_number_; }
    void advance(std::int64_t lines) { line_number_ += lines; }

    /// Throws input_error, with the file's name and this line's number.
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_at(std::int64_t line_number, std::string_view cause) const;

    void require_line_within_limit(std::size_t bytes) const {
        if (bytes > max_line_bytes) refuse_long_line();
    }

    void count_text(std::size_t bytes, std::size_t entries) {
        spare_bytes_ += static_cast<std::int64_t>(entries) * text_bytes_per_entry - static_cast<std::int64_t>(bytes);
        if (spare_bytes_ < 0) refuse_excess_text();
    }

private:
    [[noreturn]] void refuse_excess_text() const;
    [[noreturn]] void refuse_long_line() const;

    const std::filesystem::path* path_;
    std::int64_t line_number_ = 0;
    std::int64_t spare_bytes_ = free_text_bytes;
};

} // namespace orime::detail

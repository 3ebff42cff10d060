// Reads blocks through zlib and cuts them into lines.
#include "solvers/io/line_reader.hpp"

#include <orime/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>

namespace orime::detail {
namespace {

constexpr unsigned block_bytes = 1U << 17;
constexpr std::uintmax_t best_deflate_ratio = 1032;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

int open_for_reading(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw input_error(fmt::format("{}: this is a directory, not a file", path.string()));
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        const std::string reason = std::generic_category().message(errno);
        throw input_error(fmt::format("{}: cannot open: {}", path.string(), reason));
    }
    return file;
}

std::string describe_failure(int status, int system_error) {
    if (status == Z_ERRNO) return cannot_read(system_error);
    return status == Z_BUF_ERROR ? "the gzip data ends early; the file is truncated" : "the gzip data is corrupt";
}

} // namespace

std::string cannot_read(int system_error) { return "cannot read: " + std::generic_category().message(system_error); }

line_reader::line_reader(const std::filesystem::path& path)
    : file_position(path), descriptor_(open_for_reading(path)), file_(gzdopen(descriptor_, "rb"), gzclose) {
    if (!file_) {
        close(descriptor_);
        throw std::bad_alloc();
    }
    gzbuffer(file_.get(), block_bytes / 2); // zlib skips its own copy for reads of twice this size.
    refill();
    require_read();
    if (peek().starts_with(byte_order_mark)) begin_ += byte_order_mark.size();
}

std::optional<std::string_view> line_reader::next() {
    std::size_t length = peek().find('\n');
    while (length == std::string_view::npos && peek().size() <= max_line_bytes && refill()) length = peek().find('\n');
    require_read();
    if (peek().empty()) return std::nullopt;

    const std::string_view line = peek().substr(0, length);
    advance(1);
    require_line_within_limit(line.size());
    count_text(line.size() + 1, 0);
    begin_ = std::min(begin_ + line.size() + 1, end_);
    return line;
}

std::string_view line_reader::next_lines() {
    std::size_t last = peek().rfind('\n');
    while (last == std::string_view::npos && peek().size() <= max_line_bytes && refill()) last = peek().rfind('\n');
    if (!read_failure_.empty()) return {};
    const std::string_view lines = last == std::string_view::npos ? peek() : peek().substr(0, last + 1);
    begin_ += lines.size();
    return lines;
}

void line_reader::require_read() const {
    if (!read_failure_.empty()) fail_at(line_number() + 1, read_failure_);
}

bool line_reader::refill() {
    if (!read_failure_.empty()) return false;
    if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    buffer_.resize(std::max(buffer_.size(), end_ + block_bytes));

    const int count = gzread(file_.get(), buffer_.data() + end_, block_bytes);
    const int system_error = errno;
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (count < 0 || status != Z_OK) {
        read_failure_ = describe_failure(status, system_error);
        return false;
    }

    const std::size_t block_start = end_;
    end_ += static_cast<std::size_t>(count);
    unify_line_ends(block_start);
    return count > 0;
}

// Rewriting CR and CRLF as LF lets next() search for a single byte, which is several times faster.
void line_reader::unify_line_ends(std::size_t from) {
    const std::string_view block = peek().substr(from);
    if (!after_carriage_return_ && block.find('\r') == std::string_view::npos) return;
    end_ = from;
    for (const char c : block) {
        if (c != '\n' || !after_carriage_return_) buffer_[end_++] = c == '\r' ? '\n' : c;
        after_carriage_return_ = c == '\r';
    }
}

std::optional<std::uintmax_t> line_reader::max_text_bytes() const {
    std::error_code not_regular;
    const std::uintmax_t size = std::filesystem::file_size(path(), not_regular);
    if (not_regular) return std::nullopt;
    return gzdirect(file_.get()) != 0 ? size : size * best_deflate_ratio;
}

std::optional<std::int64_t> line_reader::plain_file_bytes() const {
    return gzdirect(file_.get()) != 0 ? max_text_bytes() : std::nullopt;
}

std::int64_t line_reader::offset() const { return gztell(file_.get()) - std::ssize(peek()); }

} // namespace orime::detail

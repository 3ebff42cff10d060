// Reads blocks through zlib and cuts them into lines.
#include "solvers/io/line_reader.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>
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

gzFile open_for_reading(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw input_error(fmt::format("{}: this is a directory, not a file", path.string()));
    gzFile file = gzopen(path.c_str(), "rbe");
    if (file == nullptr) {
        const std::string reason = std::generic_category().message(errno);
        throw input_error(fmt::format("{}: cannot open: {}", path.string(), reason));
    }
    return file;
}

} // namespace

line_reader::line_reader(const std::filesystem::path& path) : path_(path), file_(open_for_reading(path), gzclose) {
    gzbuffer(file_.get(), block_bytes / 2); // zlib skips its own copy for reads of twice this size.
    refill();
    if (peek().starts_with(byte_order_mark)) begin_ += byte_order_mark.size();
}

std::optional<std::string_view> line_reader::next() {
    std::size_t length = peek().find('\n');
    while (length == std::string_view::npos && peek().size() <= max_line_bytes && refill()) length = peek().find('\n');
    if (peek().empty()) return std::nullopt;

    const std::string_view line = peek().substr(0, length);
    ++line_number_;
    if (line.size() > max_line_bytes)
        fail(fmt::format("the line is longer than the limit of {} bytes", max_line_bytes));
    begin_ = std::min(begin_ + line.size() + 1, end_);
    return line;
}

bool line_reader::refill() {
    if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= begin_;
    begin_ = 0;
    buffer_.resize(std::max(buffer_.size(), end_ + block_bytes));

    const int count = gzread(file_.get(), buffer_.data() + end_, block_bytes);
    const int system_error = errno;
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_ERRNO) fail_at(line_number_ + 1, "cannot read: " + std::generic_category().message(system_error));
    if (status == Z_BUF_ERROR) fail_at(line_number_ + 1, "the gzip data ends early; the file is truncated");
    if (status == Z_MEM_ERROR) throw std::bad_alloc();
    if (count < 0 || status != Z_OK) fail_at(line_number_ + 1, "the gzip data is corrupt");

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
    const std::uintmax_t size = std::filesystem::file_size(path_, not_regular);
    if (not_regular) return std::nullopt;
    return gzdirect(file_.get()) != 0 ? size : size * best_deflate_ratio;
}

void line_reader::fail(std::string_view cause) const { fail_at(std::max<std::int64_t>(line_number_, 1), cause); }

void line_reader::fail_at(std::int64_t line_number, std::string_view cause) const {
    throw input_error(fmt::format("{}:{}: {}", path_.string(), line_number, cause));
}

} // namespace orime::detail

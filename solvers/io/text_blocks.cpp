// A pipe or a gzipped file is read by one thread at a time. In a plain file, each reads its own chunk.
#include "solvers/io/text_blocks.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

namespace orime::detail {
namespace {

constexpr std::size_t chunk_bytes = 1U << 19; // With its entries, it fits a core's own cache.
constexpr std::size_t usual_line_bytes = 256;

/// The place after the first line end from `from` on, or the end of the text.
std::size_t next_line_start(std::string_view text, std::size_t from) {
    const std::size_t end = text.find_first_of("\r\n", from);
    if (end == std::string_view::npos) return text.size();
    return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
}

} // namespace

bool text_blocks::take(text_block& block) {
    std::unique_lock lock(taking_);
    block.number = taken_++;
    if (!offset_) return take_streamed(block);
    const std::int64_t offset = std::exchange(*offset_, *offset_ + std::int64_t{chunk_bytes});
    lock.unlock();
    if (offset >= plain_bytes_) return false;
    take_lines_starting_from(offset, block);
    return true;
}

bool text_blocks::take_streamed(text_block& block) {
    const std::string_view lines = reader_.next_lines();
    block.buffer.assign(lines).append(text_block::padding, '\n');
    block.lines = {block.buffer.data(), lines.size()};
    block.read_failure = reader_.read_failure();
    if (plain_bytes_ > std::int64_t{chunk_bytes} && !lines.empty()) offset_ = reader_.offset();
    return !lines.empty() || !block.read_failure.empty();
}

// The byte before the chunk tells whether a line starts with it.
void text_blocks::take_lines_starting_from(std::int64_t offset, text_block& block) const {
    std::string_view text = read_at(offset - 1, chunk_bytes + usual_line_bytes, block);
    if (next_line_start(text, chunk_bytes) == chunk_bytes + usual_line_bytes)
        text = read_at(offset - 1, chunk_bytes + max_line_bytes + 3, block);
    const std::size_t first = next_line_start(text, 0);
    block.lines = text.substr(first, next_line_start(text, chunk_bytes) - first);
}

std::string_view text_blocks::read_at(std::int64_t offset, std::size_t bytes, text_block& block) const {
    block.buffer.resize(bytes + text_block::padding);
    std::size_t filled = 0;
    while (filled < bytes) {
        const ssize_t count =
            pread(reader_.descriptor(), &block.buffer[filled], bytes - filled, offset + static_cast<off_t>(filled));
        if (count == 0) break;
        if (count > 0) {
            filled += static_cast<std::size_t>(count);
        } else if (errno != EINTR) {
            block.read_failure = cannot_read(errno);
            return {};
        }
    }
    block.buffer[filled] = '\n';
    return {block.buffer.data(), filled};
}

} // namespace orime::detail

// Threads parse blocks of lines side by side, and the blocks are then admitted to the list in file order.
// Only then is a block's first line number known, so a block with a mistake is parsed again for the message.
#include "solvers/io/entries.hpp"

#include "core/support/host_memory.hpp"
#include "core/support/thread_pool.hpp"
#include "solvers/io/array_cursor.hpp"
#include "solvers/io/block_parser.hpp"
#include "solvers/io/memory_limit.hpp"
#include "solvers/io/read_progress.hpp"
#include "solvers/io/text_blocks.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <utility>

namespace orime::detail {
namespace {

std::int64_t shortest_line_bytes(const matrix_header& header) {
    const int indices = header.is_vector ? 1 : 2;
    const int fields = (header.is_array ? 0 : indices) + (header.is_pattern ? 0 : 1);
    return std::int64_t{2} * fields;
}

// The header's count is believed only as far as the file is long enough for it.
std::int64_t plausible_entries(const line_reader& reader, const matrix_header& header) {
    // A file this short is read through in an instant, and the message can then say how many entries it has.
    constexpr std::uintmax_t short_file_bytes = 1U << 24;
    const std::optional<std::uintmax_t> bytes = reader.max_text_bytes();
    if (!bytes) return header.entries;
    const std::int64_t room = static_cast<std::int64_t>(*bytes) / shortest_line_bytes(header);
    if (header.entries > room && *bytes > short_file_bytes)
        reader.fail(fmt::format("{} entries expected, but the file has room for at most {}", header.entries, room));
    return std::min(header.entries, room);
}

void require_all_found(const file_position& end, const matrix_header& header, std::int64_t found) {
    if (found < header.entries) end.fail(fmt::format("{} entries expected, {} found", header.entries, found));
}

struct job {
    explicit job(const matrix_header& header) : parser(header), cursor(header) {}

    text_block block;
    block_parser parser;
    bool is_parsed = false;
    std::span<matrix_entry> target; ///< Where its entries go in the list.
    array_cursor cursor;
};

void pass_block(file_position& position, const job& parsed, const matrix_header& header, std::size_t entries_so_far) {
    position.advance(parsed.parser.lines());
    position.count_text(parsed.block.lines.size(), parsed.parser.entries().size());
    if (header.entries > 0)
        fraction_of_entries_read = static_cast<double>(entries_so_far) / static_cast<double>(header.entries);
}

class body_reader {
public:
    body_reader(line_reader& reader, const matrix_header& header, std::size_t capacity)
        : header_(header), path_(reader.path()), capacity_(capacity), blocks_(reader), position_(reader),
          cursor_(header) {
        list_.storage = std::make_unique_for_overwrite<matrix_entry[]>(capacity);
        prefer_huge_pages(list_.storage.get(), capacity * sizeof(matrix_entry));
    }

    entry_list read() && {
        constexpr std::size_t spare_jobs = 16; // So that a thread that is held up does not stop the others at once.
        const std::size_t threads = threads_for(capacity_);
        while (idle_.size() < 2 * threads + spare_jobs) idle_.emplace_back(header_);
        run_tasks(threads, threads, [this](std::size_t, std::size_t) {
            try {
                while (read_block()) continue;
            } catch (...) {
                const std::scoped_lock lock(mutex_);
                has_failed_ = true;
                changed_.notify_all();
                throw;
            }
        });
        require_all_found(position_, header_, static_cast<std::int64_t>(list_.size));
        return std::move(list_);
    }

private:
    bool read_block() {
        std::list<job> mine;
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return has_failed_ || !idle_.empty(); });
        if (has_failed_) return false;
        mine.splice(mine.end(), idle_, idle_.begin());
        lock.unlock();
        const bool has_block = blocks_.take(mine.front().block);
        if (has_block) {
            parse(mine.front());
            admit_in_order(mine);
            for (job& admitted : mine) store(admitted);
        }
        lock.lock();
        idle_.splice(idle_.begin(), mine);
        changed_.notify_all();
        return has_block;
    }

    void parse(job& next) const {
        try {
            next.parser.parse(next.block.lines, file_position(path_), header_.entries);
            next.is_parsed = true;
        } catch (const input_error&) {
            next.is_parsed = false;
        }
    }

    /// Hands in a job, and takes all those whose predecessors are now known.
    void admit_in_order(std::list<job>& jobs) {
        const std::scoped_lock lock(mutex_);
        waiting_.merge(jobs, [](const job& a, const job& b) { return a.block.number < b.block.number; });
        for (; !waiting_.empty() && waiting_.front().block.number == admitted_; ++admitted_) {
            jobs.splice(jobs.end(), waiting_, waiting_.begin());
            admit(jobs.back());
        }
    }

    void admit(job& next) {
        const std::int64_t expected = header_.entries - static_cast<std::int64_t>(list_.size);
        const std::size_t count = next.parser.entries().size();
        if (!next.is_parsed || std::cmp_greater(count, expected))
            next.parser.parse(next.block.lines, position_, expected);
        if (!next.block.read_failure.empty()) position_.fail_at(position_.line_number() + 1, next.block.read_failure);
        if (count > capacity_ - list_.size) position_.fail("the file grew while it was read");

        for (const line_mark& mark : next.parser.marks())
            list_.marks.push_back({list_.size + mark.entry, position_.line_number() + mark.line_number});
        pass_block(position_, next, header_, list_.size + count);
        next.cursor = cursor_;
        if (header_.is_array) cursor_.skip(static_cast<std::int64_t>(count));
        next.target = {list_.storage.get() + list_.size, count};
        list_.size += count;
    }

    void store(job& admitted) const {
        std::ranges::copy(admitted.parser.entries(), admitted.target.begin());
        if (header_.is_array) admitted.cursor.place(admitted.target);
    }

    const matrix_header& header_;
    const std::filesystem::path& path_;
    std::size_t capacity_;
    text_blocks blocks_;

    std::mutex mutex_; ///< Guards all below.
    std::condition_variable changed_;
    bool has_failed_ = false;
    std::list<job> idle_;
    std::list<job> waiting_;
    std::int64_t admitted_ = 0;
    file_position position_;
    array_cursor cursor_;
    entry_list list_;
};

} // namespace

// The peak holds the list and the finished matrix together. A matrix is of no use without room for a vector too.
std::int64_t require_memory(const line_reader& reader, const matrix_header& header, double fraction, int processes) {
    const std::int64_t entries = plausible_entries(reader, header);
    constexpr double nonzero_bytes = sizeof(std::int32_t) + sizeof(double);
    constexpr double row_bytes = sizeof(std::int64_t) + sizeof(double);
    const double copies = header.symmetry == matrix_symmetry::general ? 1 : 2;
    const double needed = static_cast<double>(entries) * (sizeof(matrix_entry) + copies * nonzero_bytes) +
                          static_cast<double>(std::max(header.rows, header.columns)) * row_bytes;
    const auto limit = static_cast<double>(memory_limit_bytes(processes)) / fraction;
    if (needed > limit)
        reader.fail(
            fmt::format("a {} x {} matrix with {} entries needs {:.1f} GB of memory, but the limit is {:.1f} GB",
                        header.rows, header.columns, header.entries, needed / 1e9, limit / 1e9));
    return entries;
}

entry_list read_entries(line_reader& reader, const matrix_header& header) {
    return body_reader(reader, header, static_cast<std::size_t>(require_memory(reader, header))).read();
}

void stream_entries(line_reader& reader, const matrix_header& header,
                    const std::function<void(std::span<const matrix_entry>)>& take) {
    text_blocks blocks(reader);
    file_position position = reader;
    job next(header);
    std::vector<matrix_entry> entries;
    std::int64_t found = 0;
    for (; blocks.take(next.block); found += std::ssize(entries)) {
        next.parser.parse(next.block.lines, position, header.entries - found);
        if (!next.block.read_failure.empty()) position.fail_at(position.line_number() + 1, next.block.read_failure);
        pass_block(position, next, header, static_cast<std::size_t>(found) + next.parser.entries().size());
        entries.assign(next.parser.entries().begin(), next.parser.entries().end());
        if (header.is_array) next.cursor.place(entries);
        take(entries);
    }
    require_all_found(position, header, found);
}

} // namespace orime::detail

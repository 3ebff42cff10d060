// Reads the entries, holding them to what the header promised.
#include "solvers/io/entries.hpp"

#include "solvers/io/line_fields.hpp"
#include "solvers/io/memory_limit.hpp"

#include <fmt/format.h>

#include <algorithm>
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

// The peak holds the list and the finished matrix together. A matrix is of no use without room for a vector too.
void require_memory(const line_reader& reader, const matrix_header& header, std::int64_t entries) {
    constexpr double nonzero_bytes = sizeof(std::int32_t) + sizeof(double);
    constexpr double row_bytes = sizeof(std::int64_t) + sizeof(double);
    const double copies = header.symmetry == matrix_symmetry::general ? 1 : 2;
    const double needed = static_cast<double>(entries) * (sizeof(matrix_entry) + copies * nonzero_bytes) +
                          static_cast<double>(std::max(header.rows, header.columns)) * row_bytes;
    const auto limit = static_cast<double>(memory_limit_bytes());
    if (needed > limit)
        reader.fail(
            fmt::format("a {} x {} matrix with {} entries needs {:.1f} GB of memory, but the limit is {:.1f} GB",
                        header.rows, header.columns, header.entries, needed / 1e9, limit / 1e9));
}

/// Places the values of an array: down each column, from the diagonal if only one triangle is stored.
class array_parser {
public:
    explicit array_parser(const matrix_header& header) : header_(header), row_(first_row(0)) {}

    matrix_entry operator()(line_fields& fields) {
        if (row_ >= header_.rows) row_ = first_row(++column_);
        const matrix_entry entry{row_++, column_, fields.real()};
        fields.require_end("value", "an array has one value on each line");
        return entry;
    }

private:
    [[nodiscard]] std::int32_t first_row(std::int32_t column) const {
        if (header_.symmetry == matrix_symmetry::general) return 0;
        return header_.symmetry == matrix_symmetry::skew ? column + 1 : column;
    }

    matrix_header header_;
    std::int32_t row_;
    std::int32_t column_ = 0;
};

std::int32_t read_index(const line_reader& reader, line_fields& fields, std::string_view role, std::int64_t extent) {
    const std::int64_t index = fields.integer(role);
    if (index == 0) reader.fail(fmt::format("the {} is 0, but Matrix Market indices start at 1", role));
    if (index < 0 || index > extent) reader.fail(fmt::format("the {} {} is outside 1 to {}", role, index, extent));
    return static_cast<std::int32_t>(index - 1);
}

matrix_entry parse_coordinate(const line_reader& reader, const matrix_header& header, line_fields& fields) {
    const matrix_entry entry{read_index(reader, fields, "row index", header.rows),
                             header.is_vector ? 0 : read_index(reader, fields, "column index", header.columns),
                             header.is_pattern ? 1 : fields.real()};
    if (header.is_pattern)
        fields.require_end("indices", "the banner says pattern, which has no values");
    else
        fields.require_end("value");
    if (header.symmetry == matrix_symmetry::skew && entry.row == entry.column && entry.value != 0)
        reader.fail(fmt::format("entry ({0}, {0}) is {1}, but the diagonal of a skew-symmetric matrix is zero",
                                entry.row + 1, entry.value));
    return entry;
}

/// A symmetric file may put each pair in either triangle. If it puts one in both, the writer may have meant their
/// sum or merely listed the whole matrix. The check costs nothing while the file keeps to the triangle it began in.
class mirror_check {
public:
    void note(const matrix_entry& entry, std::int64_t line_number) {
        if (entry.row == entry.column) return;
        const bool lower = entry.row > entry.column;
        if (!began_in_lower_) began_in_lower_ = lower;
        if (lower != *began_in_lower_) strays_.push_back({{entry.row, entry.column}, line_number});
    }

    void refuse_pairs(const line_reader& reader, const std::vector<matrix_entry>& entries) {
        if (strays_.empty()) return;
        std::stable_sort(strays_.begin(), strays_.end());
        for (const matrix_entry& entry : entries) {
            const stray mirror{{entry.column, entry.row}, 0};
            const auto found = std::lower_bound(strays_.begin(), strays_.end(), mirror);
            if (found == strays_.end() || found->position != mirror.position) continue;
            reader.fail_at(found->line_number,
                           fmt::format("entries ({0}, {1}) and ({1}, {0}) are both stored, but a symmetric file holds "
                                       "one triangle; remove the other, or change the banner to general",
                                       entry.column + 1, entry.row + 1));
        }
    }

private:
    struct stray {
        std::pair<std::int32_t, std::int32_t> position;
        std::int64_t line_number;

        bool operator<(const stray& other) const { return position < other.position; }
    };

    std::optional<bool> began_in_lower_;
    std::vector<stray> strays_;
};

} // namespace

std::vector<matrix_entry> read_entries(line_reader& reader, const matrix_header& header) {
    const std::int64_t capacity = plausible_entries(reader, header);
    require_memory(reader, header, capacity);
    std::vector<matrix_entry> entries;
    entries.reserve(static_cast<std::size_t>(capacity));

    array_parser parse_array(header);
    mirror_check mirrors;
    while (std::optional<line_fields> fields = next_data_line(reader)) {
        if (std::ssize(entries) == header.entries)
            reader.fail(fmt::format("surplus data: the file has more entries than the {} expected", header.entries));
        entries.push_back(header.is_array ? parse_array(*fields) : parse_coordinate(reader, header, *fields));
        if (header.symmetry != matrix_symmetry::general) mirrors.note(entries.back(), reader.line_number());
    }
    if (std::ssize(entries) < header.entries)
        reader.fail(fmt::format("{} entries expected, {} found", header.entries, entries.size()));
    mirrors.refuse_pairs(reader, entries);
    return entries;
}

} // namespace orime::detail

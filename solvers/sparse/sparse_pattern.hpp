// The rows and columns of the user's CSR arrays, checked, and what the choice of a format needs to know of them.
#pragma once

#include <orime/csr.hpp>
#include <orime/data_region.hpp>
#include <orime/detail/library_loop.hpp>

#include <optional>

namespace orime::detail {

/// Columns ascend within a row. The arrays are present on the device.
class sparse_pattern {
public:
    /// Longer rows are summed in segments.
    static constexpr std::int64_t longest_whole_row = 256;

    sparse_pattern(const sparse_pattern&) = delete;
    sparse_pattern& operator=(const sparse_pattern&) = delete;

    [[nodiscard]] const device& target() const { return target_; }
    [[nodiscard]] std::int64_t rows() const { return std::ssize(start_) - 1; }
    [[nodiscard]] std::span<const std::int64_t> start() const { return start_; }
    [[nodiscard]] std::span<const std::int32_t> column() const { return column_; }

    /// Returns a loop over the rows, for a check or a count that runs once.
    [[nodiscard]] row_loop check_rows(std::string_view label) const;

    [[nodiscard]] bool has_long_rows() const { return longest_row_ > longest_whole_row; }
    [[nodiscard]] bool repeats_columns() const { return (flags_ & repeated) != 0; }
    /// Whether every row divides into runs of three consecutive columns, as with three unknowns to a node.
    [[nodiscard]] bool has_triples() const { return (flags_ & no_triples) == 0; }
    /// The largest distance of an entry from the diagonal.
    [[nodiscard]] std::int64_t bandwidth() const { return bandwidth_; }

protected:
    /// Throws input_error that says which entry is wrong.
    sparse_pattern(const index_span& starts, const index_span& columns, std::size_t values, const device& target,
                   bool checks_on_host);
    ~sparse_pattern() = default;

    [[nodiscard]] bool is_sorted() const { return (flags_ & unsorted) == 0; }
    void replace_columns(std::vector<std::int32_t> columns);

private:
    static constexpr int out_of_range = 1, unsorted = 2, repeated = 4, no_triples = 8;

    void analyse();

    device target_;
    bool checks_on_host_;
    std::span<const std::int64_t> start_;
    std::span<const std::int32_t> column_;
    std::vector<std::int64_t> own_start_;
    std::vector<std::int32_t> own_column_;
    std::optional<data_region> region_;
    std::int64_t longest_row_ = 0;
    std::int64_t bandwidth_ = 0;
    int flags_ = 0;
};

} // namespace orime::detail

// The solver's checked copy of the user's rows and columns, and what the choice of a format needs to know of them.
#pragma once

#include "solvers/sparse/csr_pattern.hpp"

#include <orime/csr.hpp>

#include <optional>

namespace orime::detail {

/// Columns ascend within a row.
class sparse_pattern : public csr_pattern {
public:
    /// Longer rows are summed in segments.
    static constexpr std::int64_t longest_whole_row = 256;

    /// Entry k is the sum of the user's values at the positions source[first[k]] to source[first[k + 1] - 1].
    struct entry_sources {
        array<std::int64_t> first;
        array<std::int64_t> source;
    };

    /// Throws input_error that says which entry is wrong.
    sparse_pattern(const index_span& starts, const index_span& given_columns, std::int64_t values, const device& where,
                   bool checks_on_host);

    [[nodiscard]] bool checks_on_host() const { return checks_on_host_; }
    /// Returns a loop for a check or a count that runs once.
    [[nodiscard]] row_loop check(std::string_view label, std::int64_t count) const;

    /// It is empty if the user's entries were in this form already.
    [[nodiscard]] const std::optional<entry_sources>& sources() const { return sources_; }
    [[nodiscard]] std::int64_t given_entries() const { return sources_ ? sources_->source.size() : entries(); }

    [[nodiscard]] std::int64_t longest_row() const { return longest_row_; }
    [[nodiscard]] bool has_long_rows() const { return longest_row_ > longest_whole_row; }
    /// Whether every row divides into runs of three consecutive columns, as with three unknowns to a node.
    [[nodiscard]] bool has_triples() const { return (flags_ & no_triples) == 0; }
    /// Whether it has triples, and rows 3 n, 3 n + 1 and 3 n + 2 have the same columns.
    [[nodiscard]] bool has_nodes() const { return (flags_ & (no_triples | no_nodes)) == 0; }
    /// The largest distance of an entry from the diagonal.
    [[nodiscard]] std::int64_t bandwidth() const { return bandwidth_; }

private:
    static constexpr int malformed = 1, unordered = 2, no_triples = 4, no_nodes = 8;

    void survey();
    void sort_and_merge();

    bool checks_on_host_;
    std::optional<entry_sources> sources_;
    std::int64_t longest_row_ = 0;
    std::int64_t bandwidth_ = 0;
    int flags_ = 0;
};

} // namespace orime::detail

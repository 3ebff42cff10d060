// One lane would take too long over a long row. So its entries are summed in segments of 64, those sums in segments of
// 64 again, and so on. Every device does the same, which keeps the bits equal.
#include "solvers/sparse/product.hpp"

#include <algorithm>
#include <numeric>

namespace orime::detail {
namespace {

constexpr std::int64_t segment_length = 64;

struct term_range {
    std::int64_t first;
    std::int64_t last;
};

/// Segment s adds the terms from first[s] to last[s].
struct segments {
    array<std::int64_t> first;
    array<std::int64_t> last;
};

/// Cuts each row's terms into segments, and replaces them by the places of those segments' sums.
segments split_into_segments(std::vector<term_range>& rows) {
    std::vector<std::int64_t> first;
    std::vector<std::int64_t> last;
    for (term_range& row : rows) {
        const std::int64_t earlier = std::ssize(first);
        for (std::int64_t k = row.first; k < row.last; k += segment_length) {
            first.push_back(k);
            last.push_back(std::min(k + segment_length, row.last));
        }
        row = {earlier, std::ssize(first)};
    }
    return {array(first), array(last)};
}

template <real T>
class with_long_rows : public stored_matrix<T> {
public:
    with_long_rows(stored_pointer<T> short_rows, const sparse_pattern& pattern)
        : short_rows_(std::move(short_rows)), target_(pattern.target) {
        std::vector<term_range> in_matrix;
        std::vector<term_range> terms;
        std::vector<std::int64_t> numbers;
        const std::int64_t* start = pattern.start.read().data();
        for (std::int64_t row = 0, kept = 0; row < pattern.rows(); ++row) {
            const std::int64_t length = start[row + 1] - start[row];
            if (length <= sparse_pattern::longest_whole_row) continue;
            in_matrix.push_back({start[row], start[row + 1]});
            terms.push_back({kept, kept + length});
            kept += length;
            numbers.push_back(row);
        }
        source_ = split_into_segments(in_matrix).first;
        column_ = array<std::int32_t>(terms.back().last);
        value_ = array<T>(column_.size());
        do {
            segments next = split_into_segments(terms);
            std::vector<std::int64_t> places(static_cast<std::size_t>(next.first.size()));
            std::iota(places.begin(), places.end(), 0);
            const bool is_last = places.size() == numbers.size();
            levels_.push_back(
                {std::move(next), array(is_last ? numbers : places), array<T>(is_last ? 0 : places.size())});
        } while (levels_.back().sums.size() > 0);
    }

    void fill(const checked_csr<T>& matrix) override {
        short_rows_->fill(matrix);
        over(levels_[0], "copy_long_rows")
            .with(source_, matrix.pattern()->column, matrix.value(), column_, value_)
            .run(unvectorised([](auto s, auto first, auto last, auto source, auto all_columns, auto all_values,
                                 auto column, auto value) {
                for (auto k : range(first[s], last[s])) {
                    column[k] = all_columns[source[s] + k - first[s]];
                    value[k] = all_values[source[s] + k - first[s]];
                }
            }));
    }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) override {
        short_rows_->multiply(x, y, x_dot_y);
        over(levels_[0], "long_rows")
            .with(std::as_const(column_), std::as_const(value_), x, levels_[0].sums)
            .run(unvectorised([](auto s, auto first, auto last, auto column, auto value, auto x, auto sums) {
                sums[s] = sum_entries(first[s], last[s], column, value, x);
            }));
        for (std::size_t k = 1; k < levels_.size(); ++k)
            over(levels_[k], "long_rows_join")
                .with(levels_[k].place, std::as_const(levels_[k - 1].sums),
                      k + 1 < levels_.size() ? levels_[k].sums : y)
                .run(unvectorised([](auto s, auto first, auto last, auto place, auto terms, auto sums) {
                    auto sum = local(s, T{0});
                    for (auto term : range(first[s], last[s])) sum += terms[term];
                    sums[place[s]] = sum;
                }));
        return false;
    }

private:
    /// There are at least two. The last one's sums go to y.
    struct level {
        segments terms;
        array<std::int64_t> place;
        array<T> sums;
    };

    [[nodiscard]] auto over(const level& own, const char* label) const {
        return device_rows{target_, own.place.size()}.with(label, own.terms.first, own.terms.last);
    }

    stored_pointer<T> short_rows_;
    device target_;
    array<std::int64_t> source_; ///< Where each segment of the first level starts in the whole matrix.
    array<std::int32_t> column_;
    array<T> value_;
    std::vector<level> levels_;
};

} // namespace

template <real T>
stored_pointer<T> add_long_rows(stored_pointer<T> short_rows, const sparse_pattern& pattern) {
    return std::make_shared<with_long_rows<T>>(std::move(short_rows), pattern);
}

template stored_pointer<float> add_long_rows(stored_pointer<float>, const sparse_pattern&);
template stored_pointer<double> add_long_rows(stored_pointer<double>, const sparse_pattern&);
template stored_pointer<double_float> add_long_rows(stored_pointer<double_float>, const sparse_pattern&);

} // namespace orime::detail

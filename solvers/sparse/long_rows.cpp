// One lane would take too long over a long row. So its entries are summed in segments of 64, those sums in segments of
// 64 again, and so on. Every device does the same, which keeps the bits equal.
#include "solvers/sparse/csr_arrays.hpp"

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
class long_rows {
public:
    long_rows(const sparse_pattern& pattern, const std::shared_ptr<const csr_arrays<T>>& matrix) : matrix_(matrix) {
        std::vector<term_range> terms;
        std::vector<std::int64_t> numbers;
        const std::int64_t* start = pattern.start().data();
        for (std::int64_t row = 0; row < pattern.rows(); ++row) {
            if (start[row + 1] - start[row] <= sparse_pattern::longest_whole_row) continue;
            terms.push_back({start[row], start[row + 1]});
            numbers.push_back(row);
        }
        do {
            segments next = split_into_segments(terms);
            std::vector<std::int64_t> places(static_cast<std::size_t>(next.first.size()));
            std::iota(places.begin(), places.end(), 0);
            const bool is_last = places.size() == numbers.size();
            levels_.push_back(
                {std::move(next), array(is_last ? numbers : places), array<T>(is_last ? 0 : places.size())});
        } while (levels_.back().sums.size() > 0);
    }

    void multiply(const array<T>& x, array<T>& y) {
        const auto over = [&](const level& own, const char* label) {
            return device_rows{matrix_->rows.device, own.place.size()}.with(label, own.terms.first, own.terms.last);
        };
        over(levels_[0], "long_rows")
            .with(matrix_->column, matrix_->value, x, levels_[0].sums)
            .run([](auto s, auto first, auto last, auto column, auto value, auto x, auto sums) {
                sums[s] = sum_entries(first[s], last[s], column, value, x);
            });
        for (std::size_t k = 1; k < levels_.size(); ++k)
            over(levels_[k], "long_rows_join")
                .with(levels_[k].place, std::as_const(levels_[k - 1].sums),
                      k + 1 < levels_.size() ? levels_[k].sums : y)
                .run([](auto s, auto first, auto last, auto place, auto terms, auto sums) {
                    auto sum = local(s, T{0});
                    for (auto term : range(first[s], last[s])) sum += terms[term];
                    sums[place[s]] = sum;
                });
    }

private:
    /// There are at least two. The last one's sums go to y.
    struct level {
        segments terms;
        array<std::int64_t> place;
        array<T> sums;
    };

    std::shared_ptr<const csr_arrays<T>> matrix_;
    std::vector<level> levels_;
};

} // namespace

template <real T>
product<T> add_long_rows(product<T> of_short_rows, const sparse_pattern& pattern,
                         const std::shared_ptr<const csr_arrays<T>>& matrix) {
    return [of_short_rows = std::move(of_short_rows), rest = std::make_shared<long_rows<T>>(pattern, matrix)](
               const array<T>& x, array<T>& y, scalar<T>& x_dot_y) {
        of_short_rows(x, y, x_dot_y);
        rest->multiply(x, y);
        return false;
    };
}

template product<float> add_long_rows(product<float>, const sparse_pattern&,
                                      const std::shared_ptr<const csr_arrays<float>>&);
template product<double> add_long_rows(product<double>, const sparse_pattern&,
                                       const std::shared_ptr<const csr_arrays<double>>&);
template product<double_float> add_long_rows(product<double_float>, const sparse_pattern&,
                                             const std::shared_ptr<const csr_arrays<double_float>>&);

} // namespace orime::detail

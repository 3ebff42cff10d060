#include "solvers/sparse/symmetry.hpp"

#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

/// A match above the diagonal counts for its transpose too, which halves the searching.
constexpr auto count_matched = [](auto i, auto start, auto column, auto value) {
    auto matched = local(i, std::int64_t{0});
    auto previous = local(i, i - 1);
    for (auto k : range(start[i], start[i + 1])) {
        const auto j = cast<std::int64_t>(column[k]);
        when(j > previous, [&] {
            previous = j;
            const auto end = start[j + 1];
            // In a regular pattern the mirror is as far from the end of its row as the entry is from the start.
            auto mirror = max(end - 1 - (k - start[i]), 0);
            when((mirror < start[j]) | (column[mirror] != i),
                 [&] { mirror = lower_bound_index(column, start[j], end, i); });
            when(mirror < end,
                 [&] { matched += select((column[mirror] == i) & (value[mirror] == value[k]), 2 - (j == i), 0); });
        });
    }
    return matched;
};

} // namespace

template <real T>
bool is_symmetric(const checked_csr<T>& matrix) {
    if (!matrix.is_symmetric_)
        matrix.is_symmetric_ = matrix.check_rows("symmetry")
                                   .with(matrix.start(), matrix.column(), matrix.value())
                                   .sum(unvectorised(count_matched))
                                   .get() == matrix.start().back();
    return *matrix.is_symmetric_;
}

template bool is_symmetric(const checked_csr<float>&);
template bool is_symmetric(const checked_csr<double>&);
template bool is_symmetric(const checked_csr<double_float>&);

} // namespace orime::detail

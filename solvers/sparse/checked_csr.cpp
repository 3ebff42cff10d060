#include "solvers/sparse/checked_csr.hpp"

#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

constexpr auto add_sources = [](auto k, auto first, auto source, auto given, auto value) {
    auto sum = local(k, value_t<decltype(value)>{0});
    for (auto term : range(first[k], first[k + 1])) sum += given[source[term]];
    value[k] = sum;
};

/// Gives the numbers of entries that are not finite, and that have no equal across the diagonal. It reads from the
/// diagonal on, since a match counts for its transpose too. If all match, those before the diagonal are finite too.
constexpr auto check_values_in_row = [](auto i, auto start, auto column, auto value, auto diagonal) {
    auto faults = local(i, std::int64_t{0});
    auto unmatched = start[i + 1] - start[i];
    auto own = local(i, value_t<decltype(value)>{0});
    auto k = start[i + 1] - 1;
    auto last_place = local(i, std::int64_t{0});
    const auto is_left = [&] { return select(k >= start[i], [&] { return column[k] >= i; }, false); };
    repeat_while(is_left, [&] {
        faults += !isfinite(value[k]);
        when(column[k] == i, [&] {
            own = value[k];
            unmatched -= 1;
        });
        when(column[k] > i, [&] {
            const auto mirror = find_mirror(i, k, start, column, last_place);
            unmatched -= select((mirror >= 0) & (value[max(mirror, 0)] == value[k]), 2, 0);
        });
        k -= 1;
    });
    diagonal[i] = own;
    return std::make_tuple(faults, unmatched);
};

constexpr auto count_faults = [](auto k, auto value) { return cast<std::int64_t>(!isfinite(value[k])); };

template <real T>
std::shared_ptr<const sparse_pattern> pattern_of(const csr_view<T>& given, const device& target, bool checks_on_host) {
    const auto [starts, columns, values] = csr_access::arrays(given);
    return std::make_shared<const sparse_pattern>(starts, columns, values.size(), target, checks_on_host);
}

} // namespace

template <real T>
checked_csr<T>::checked_csr(const csr_view<T>& given, const device& target, bool checks_on_host)
    : checked_csr(pattern_of(given, target, checks_on_host), std::get<2>(csr_access::arrays(given))) {}

template <real T>
checked_csr<T>::checked_csr(std::shared_ptr<const sparse_pattern> pattern, vector_ref<const T> given)
    : pattern_(std::move(pattern)), given_(given), diagonal_(pattern_->rows()) {
    if (const auto& sources = pattern_->sources()) {
        merged_ = array<T>(pattern_->entries());
        device_rows{pattern_->target, merged_.size()}
            .with("merge_values", sources->first, sources->source, given, merged_)
            .run(unvectorised(add_sources));
    }
    const auto [faults, unmatched] = check_rows("check_values").with(diagonal_).sum(unvectorised(check_values_in_row));
    is_symmetric_ = unmatched.get() == 0;
    const device_rows entries{pattern_->target, pattern_->entries()};
    if ((is_symmetric_ ? faults : entries.with("check_finite", value()).sum(count_faults)).get() > 0)
        require_finite<T>(pattern_->start.read(), pattern_->column.read(), value().on_host(), 0);
}

template class checked_csr<float>;
template class checked_csr<double>;
template class checked_csr<double_float>;

} // namespace orime::detail

#include "solvers/sparse/checked_csr.hpp"

#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>

namespace orime::detail {

template <real T>
checked_csr<T>::checked_csr(const csr_view<T>& given, const device& target, bool checks_on_host)
    : sparse_pattern(std::get<0>(csr_access::arrays(given)), std::get<1>(csr_access::arrays(given)),
                     std::get<2>(csr_access::arrays(given)).size(), target, checks_on_host),
      value_(std::get<2>(csr_access::arrays(given))), diagonal_(rows()) {
    if (!is_sorted()) sort_rows();
    value_region_.emplace(target, copyin(value_));
    take_diagonal();
}

template <real T>
void checked_csr<T>::sort_rows() {
    require_finite(start(), column(), value_, 0); // NaN has no place in an order.
    std::vector<std::int32_t> columns(column().begin(), column().end());
    own_value_.assign(value_.begin(), value_.end());
    value_ = own_value_;
    std::vector<std::pair<std::int32_t, T>> entries;
    for (std::size_t row = 0; row + 1 < start().size(); ++row) {
        auto next = static_cast<std::size_t>(start()[row]);
        entries.clear();
        for (std::size_t k = next; k < static_cast<std::size_t>(start()[row + 1]); ++k)
            entries.emplace_back(columns[k], own_value_[k]);
        std::ranges::sort(entries);
        for (const auto& [column, value] : entries) {
            columns[next] = column;
            own_value_[next++] = value;
        }
    }
    replace_columns(std::move(columns));
}

template <real T>
void checked_csr<T>::take_diagonal() {
    const auto take_from_row = [](auto i, auto start, auto column, auto value, auto diagonal) {
        auto sum = local(i, T{0});
        auto finite = local(i, true);
        for (auto k : range(start[i], start[i + 1])) {
            finite &= isfinite(value[k]);
            when(column[k] == i, [&] { sum += value[k]; });
        }
        diagonal[i] = sum;
        return finite;
    };
    const scalar<bool> all_finite = check_rows("diagonal")
                                        .with(start(), column(), value_, diagonal_)
                                        .reduce(op::logical_and, unvectorised(take_from_row));
    if (!all_finite.get()) require_finite(start(), column(), value_, 0);
}

template class checked_csr<float>;
template class checked_csr<double>;
template class checked_csr<double_float>;

} // namespace orime::detail

// A matrix whose values have been checked, in the one form that every format is built from.
#pragma once

#include "solvers/sparse/sparse_pattern.hpp"
#include "solvers/sparse/vector_ref.hpp"

#include <orime/double_float.hpp>

namespace orime::detail {

/// It borrows the user's values if they are in the pattern's order. Those in the host's memory should be in a data
/// region, or each loop uploads them again.
template <real T>
class checked_csr {
public:
    /// Throws input_error that says which entry is wrong.
    explicit checked_csr(const csr_view<T>& given, const device& target = {}, bool checks_on_host = false);
    /// `given` has the pattern's given_entries().
    checked_csr(std::shared_ptr<const sparse_pattern> pattern, vector_ref<const T> given);

    [[nodiscard]] const std::shared_ptr<const sparse_pattern>& pattern() const { return pattern_; }
    [[nodiscard]] vector_ref<const T> value() const { return pattern_->sources() ? merged_ : given_; }
    [[nodiscard]] const array<T>& diagonal() const& { return diagonal_; }
    [[nodiscard]] array<T> diagonal() && { return std::move(diagonal_); }
    /// Whether every entry has an equal one across the diagonal. That lets a format keep half of them.
    [[nodiscard]] bool is_symmetric() const { return is_symmetric_; }

    /// Returns a loop over the rows, whose kernel takes the starts, the columns and the values after its index.
    [[nodiscard]] auto each_row(std::string_view label) const { return pattern_->each_row(label).with(value()); }
    /// Returns the same loop, for a check that runs once.
    [[nodiscard]] auto check_rows(std::string_view label) const {
        return each_row(label).offload_if(!pattern_->checks_on_host() || given_.owner != nullptr);
    }

private:
    std::shared_ptr<const sparse_pattern> pattern_;
    vector_ref<const T> given_;
    array<T> merged_;
    array<T> diagonal_;
    bool is_symmetric_ = false;
};

extern template class checked_csr<float>;
extern template class checked_csr<double>;
extern template class checked_csr<double_float>;

} // namespace orime::detail

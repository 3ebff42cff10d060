/// \file
/// Sparse matrices in compressed sparse row form, with indices from 0.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/numeric.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>
#include <vector>

namespace orime {

/// A matrix that owns its CSR arrays, as read_matrix_market() returns it. Columns ascend within a row and do not
/// repeat.
struct csr_matrix {
    std::int64_t rows = 0;                  ///< The number of rows.
    std::int64_t columns = 0;               ///< The number of columns.
    std::vector<std::int64_t> row_start{0}; ///< Where each row starts in `column` and `value`, and then their size.
    std::vector<std::int32_t> column;       ///< The column of each entry.
    std::vector<double> value;              ///< The value of each entry.
};

namespace detail {

template <class T>
concept real = std::same_as<T, float> || std::same_as<T, double> || std::same_as<T, double_float>;

template <class T>
T csr_element(const array<T>&);
template <class Range>
auto csr_element(const Range& range) -> std::remove_cvref_t<decltype(*std::data(range))>;

/// The element of a contiguous range, or of an orime::array.
template <class Range>
using range_element = decltype(detail::csr_element(std::declval<const Range&>()));

template <class Range>
concept index_range =
    std::integral<range_element<Range>> && (sizeof(range_element<Range>) == 4 || sizeof(range_element<Range>) == 8);

struct csr_access;

/// The user's indices, whichever integer type they have.
struct index_span {
    const void* data = nullptr;
    std::shared_ptr<storage> owner = {}; ///< An orime::array has this in place of `data`.
    std::size_t size;
    std::size_t width;

    template <index_range Range>
    explicit index_span(const Range& range)
        : size(static_cast<std::size_t>(std::size(range))), width(sizeof(range_element<Range>)) {
        if constexpr (std::same_as<Range, array<range_element<Range>>>)
            owner = access::storage_of(range);
        else
            data = std::data(range);
    }
};

} // namespace detail

/// A view of a square matrix in your own CSR arrays, from which to construct a solver. Columns may come in any order,
/// and repeated ones add up.
template <detail::real T>
class csr_view {
public:
    /// Refers to three arrays, without copying or checking them. Each is a contiguous range, or an orime::array, which
    /// stays on its device. `row_start` has one element more than there are rows. Indices count from 0, and may have
    /// any 32- or 64-bit integer type.
    template <detail::index_range Starts, detail::index_range Columns, class Values>
        requires std::same_as<detail::range_element<Values>, T>
    csr_view(const Starts& row_start, const Columns& column, const Values& value)
        : row_start_(row_start), column_(column) {
        if constexpr (std::same_as<Values, array<T>>)
            value_array_ = &value;
        else
            value_span_ = {std::data(value), static_cast<std::size_t>(std::size(value))};
    }

private:
    friend struct detail::csr_access;
    detail::index_span row_start_;
    detail::index_span column_;
    std::span<const T> value_span_;
    const array<T>* value_array_ = nullptr;
};

/// Deduces the precision from the values.
template <class Starts, class Columns, class Values>
csr_view(const Starts&, const Columns&, const Values&) -> csr_view<detail::range_element<Values>>;

} // namespace orime

// A matrix as a few full diagonals, with no column indices. If it is exactly symmetric, only the upper ones are
// kept, and the second reading of each entry comes from the cache.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Entry (i, i + offset[d]) is value[base[d] + i]. Columns outside the matrix are clamped, and their terms dropped.
constexpr auto multiply_row = [](auto i, auto offset, auto base, auto value, auto x, auto y) {
    auto sum = local(i, value_t<decltype(y)>{0});
    for (auto d : range(0, offset.size())) {
        const auto column = i + offset[d];
        const auto inside = cast<std::uint64_t>(column) < cast<std::uint64_t>(x.size());
        sum += select(inside, value[select(inside, base[d] + i, 0)] * x[select(inside, column, 0)], 0);
    }
    y[i] = sum;
    return x[i] * sum;
};

template <real T>
class diagonal_matrix {
public:
    diagonal_matrix(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets)
        : rows_{target, matrix.rows()}, stride_((rows_.count + 31) / 32 * 32), offset_(offsets), base_(offsets.size()),
          value_(stride_ * offset_.size()) {
        std::ranges::generate(base_.write(), [this, d = 0]() mutable { return stride_ * d++; });
        rows_.with("diagonals", matrix.start(), matrix.column(), matrix.value(), offset_, base_, value_)
            .run([](auto i, auto start, auto column, auto csr_value, auto offset, auto base, auto value) {
                auto d = local(i, 0);
                for (auto k : range(start[i], start[i + 1])) {
                    repeat_while([&] { return i + offset[d] < column[k]; }, [&] { ++d; });
                    value[base[d] + i] = csr_value[k];
                }
            });
        if (is_symmetric(offsets)) drop_lower_half(offsets);
    }

    scalar<T> operator()(const array<T>& x, array<T>& y) const {
        return rows_.with("diagonal_product", offset_, base_, value_, x, y).sum(multiply_row);
    }

private:
    [[nodiscard]] bool is_symmetric(std::span<const std::int32_t> offsets) const {
        if (!std::equal(offsets.begin(), offsets.end(), offsets.rbegin(), [](int a, int b) { return a == -b; }))
            return false;
        const auto matches_mirror = [](auto i, auto offset, auto base, auto value) {
            auto same = local(i, true);
            for (auto d : range(0, offset.size() / 2)) {
                const auto column = i + offset[d];
                when(column >= 0, [&] { same &= value[base[d] + i] == value[base[offset.size() - 1 - d] + column]; });
            }
            return same;
        };
        return rows_.with("symmetry", offset_, base_, value_).reduce(op::logical_and, matches_mirror).get();
    }

    void drop_lower_half(std::span<const std::int32_t> offsets) {
        const std::int64_t dropped = stride_ * (offset_.size() / 2);
        array<T> upper(value_.size() - dropped);
        loop(upper.size())
            .on(rows_.device)
            .with(dropped, value_, upper)
            .run([](auto k, auto first, auto from, auto to) { to[k] = from[first + k]; });
        value_ = std::move(upper);
        const std::span<std::int64_t> base = base_.write();
        for (std::int64_t& first : base) first -= dropped;
        for (std::size_t d = 0; d < base.size() / 2; ++d) base[d] = base[base.size() - 1 - d] + offsets[d];
    }

    device_rows rows_;
    std::int64_t stride_; ///< Rounded up, so that every diagonal is aligned.
    array<std::int32_t> offset_;
    array<std::int64_t> base_;
    array<T> value_;
};

} // namespace

template <real T>
product<T> diagonal_product(const checked_csr<T>& matrix, const device& target, std::span<const std::int32_t> offsets) {
    return diagonal_matrix<T>(matrix, target, offsets);
}

template product<float> diagonal_product(const checked_csr<float>&, const device&, std::span<const std::int32_t>);
template product<double> diagonal_product(const checked_csr<double>&, const device&, std::span<const std::int32_t>);
template product<double_float> diagonal_product(const checked_csr<double_float>&, const device&,
                                                std::span<const std::int32_t>);

} // namespace orime::detail

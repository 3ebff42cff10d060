// Symmetric block CSR for a CPU, which stores the upper triangle. Each block is read once and used twice.
//
// A thread sweeps its part of the nodes in order, and adds each block's transpose to the later rows that it belongs to.
// So a row gets its terms left of the diagonal in ascending order, before the sweep reaches it and adds the rest.
// No thread stores outside its part: it starts a bandwidth early instead, and takes only the transposes from there.
#include "solvers/sparse/bsr_layout.hpp"
#include "solvers/sparse/planes.hpp"
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

/// Each position within a block has a plane of its own: see planes.hpp.
auto value_index(auto block, auto row, auto column, auto size, auto stride) {
    return (row * size + column) * stride + block;
}

constexpr auto fill_block_row = [](auto i, auto start, auto column, auto csr_value, auto size, auto first_block,
                                   auto first_column, auto stride, auto value) {
    const auto row = i % size;
    auto block = first_block[i / size];
    for (auto k : range(start[i], start[i + 1])) {
        repeat_while([&] { return first_column[block] + size <= column[k]; }, [&] { ++block; });
        const auto within = column[k] - first_column[block];
        when(within >= 0, [&] { value[value_index(block, row, within, size, stride)] = csr_value[k]; });
    }
};

/// A copy of the elements from `first` on.
template <std::size_t Size>
auto load_run(auto values, auto first, auto step) {
    return [&]<std::size_t... K>(std::index_sequence<K...>) {
        return std::array{values[first + step * int{K}]...};
    }(std::make_index_sequence<Size>{});
}

template <std::size_t Size>
void store_run(auto values, auto first, const auto& run) {
    for (std::size_t k = 0; k < Size; ++k) values[first + static_cast<int>(k)] = run[k];
}

/// sums += block x, or with the block transposed.
template <std::size_t Size, bool Transposed>
void add_product(auto& sums, const auto& block, const auto& x) {
    for (std::size_t row = 0; row < Size; ++row)
        for (std::size_t column = 0; column < Size; ++column)
            sums[row] += block[Transposed ? column * Size + row : row * Size + column] * x[column];
}

/// `bandwidth` is the most nodes by which a block lies beside the diagonal.
template <std::size_t Size>
constexpr auto sweep_part = [](auto part, auto parts, auto bandwidth, auto first_block, auto first_column, auto stride,
                               auto value, auto x, auto y) {
    constexpr int size = Size;
    const auto first_node_of = [&](auto which) {
        return lower_bound_index(first_block, 0, first_block.size(), first_column.size() * which / parts);
    };
    const auto first = first_node_of(part);
    const auto last = first_node_of(part + 1);

    // It runs just ahead of the sweep, so that y passes through the cache once.
    const auto clear = [&](auto node) {
        when(node < last, [&] {
            for (int k = 0; k < size; ++k) y[node * size + k] = 0;
        });
    };
    const auto add_transposed = [&](auto column, const auto& block, const auto& own_x) {
        auto sums = load_run<Size>(y, column, 1);
        add_product<Size, true>(sums, block, own_x);
        store_run<Size>(y, column, sums);
    };

    for (auto node : range(first, first + bandwidth)) clear(node);
    for (auto node : range(max(first - bandwidth, 0), first)) {
        const auto own_x = load_run<Size>(x, node * size, 1);
        for (auto k : range(first_block[node], first_block[node + 1])) {
            const auto column = cast<std::int64_t>(first_column[k]);
            when((column >= first * size) & (column < last * size),
                 [&] { add_transposed(column, load_run<Size * Size>(value, k, stride), own_x); });
        }
    }
    for (auto node : range(first, last)) {
        clear(node + bandwidth);
        const auto own_x = load_run<Size>(x, node * size, 1);
        auto sums = load_run<Size>(y, node * size, 1);
        add_product<Size, false>(sums, load_run<Size * Size>(value, first_block[node], stride), own_x);
        for (auto k : range(first_block[node] + 1, first_block[node + 1])) {
            const auto column = cast<std::int64_t>(first_column[k]);
            const auto block = load_run<Size * Size>(value, k, stride);
            add_product<Size, false>(sums, block, load_run<Size>(x, column, 1));
            when(column < last * size, [&] { add_transposed(column, block, own_x); });
        }
        store_run<Size>(y, node * size, sums);
    }
};

template <real T>
class bsr_matrix : public stored_matrix<T> {
public:
    bsr_matrix(const sparse_pattern& pattern, int size, int parts)
        : target_(pattern.target), size_(size), parts_(parts), bandwidth_((pattern.bandwidth() + size - 1) / size),
          layout_(pattern, size), stride_(plane_stride(layout_.first_column.size())), value_(stride_ * size * size) {}

    void fill(const checked_csr<T>& matrix) override {
        matrix.each_row("blocks")
            .with(size_, layout_.first_block, layout_.first_column, stride_, value_)
            .run(unvectorised(fill_block_row));
    }
    [[nodiscard]] bool is_halved() const override { return true; }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) override {
        const auto over_parts =
            loop(parts_)
                .named("block_product")
                .on(target_)
                .vector_length(1)
                .with(parts_, bandwidth_, layout_.first_block, layout_.first_column, stride_, value_, x, y);
        if (size_ == 3)
            over_parts.run(sweep_part<3>);
        else
            over_parts.run(sweep_part<2>);
        return false;
    }

private:
    device target_;
    int size_;
    int parts_;
    std::int64_t bandwidth_;
    bsr_layout layout_;
    std::int64_t stride_;
    array<T> value_;
};

} // namespace

template <real T>
stored_pointer<T> lay_out_bsr(const sparse_pattern& pattern, int size, int parts) {
    return std::make_shared<bsr_matrix<T>>(pattern, size, parts);
}

template stored_pointer<float> lay_out_bsr<float>(const sparse_pattern&, int, int);
template stored_pointer<double> lay_out_bsr<double>(const sparse_pattern&, int, int);

} // namespace orime::detail

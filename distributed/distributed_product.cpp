#include "distributed/distributed_product.hpp"

#include "solvers/sparse/choose_format.hpp"

#include <orime/data_region.hpp>
#include <orime/detail/halo.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

/// The boundary's rows as a small square matrix, so that any format can hold them. Its indices stand for the columns
/// that they use and for the rows themselves, in order. The other rows are empty.
template <real T>
class boundary_product {
public:
    boundary_product(const local_pattern& pattern, std::span<const T> values, const boundary& edge, index_run own,
                     const device& target)
        : target_(target) {
        const std::vector<std::int64_t> indices = indices_used(pattern, edge, own);
        const auto place_of = [&](std::int64_t index) {
            return std::ranges::lower_bound(indices, index) - indices.begin();
        };
        std::vector<std::int64_t> start{0}, places;
        std::vector<std::int32_t> columns;
        std::vector<T> entries;
        for (const std::int64_t row : edge.rows) {
            start.resize(static_cast<std::size_t>(places.emplace_back(place_of(own.first + row))) + 1, start.back());
            for (const std::int32_t& column : pattern.columns_in(row)) {
                columns.push_back(static_cast<std::int32_t>(place_of(column)));
                entries.push_back(values[static_cast<std::size_t>(&column - pattern.column.data())]);
            }
            start.push_back(std::ssize(columns));
        }
        start.resize(indices.size() + 1, start.back());
        multiply_ = product_of(store(checked_csr<T>(csr_view(start, columns, entries), target)));

        std::vector<std::int64_t> sources;
        sources.reserve(indices.size());
        for (std::int64_t ghost = 0; const std::int64_t index : indices)
            sources.push_back(own.contains(index) ? index - own.first : ~ghost++);
        source_ = array(sources);
        row_ = array(edge.rows);
        place_ = array(places);
        x_ = array<T>(indices.size());
        y_ = array<T>(indices.size());
    }

    void launch(const array<T>& x, std::span<const T> ghosts, array<T>& y, scalar<T>& unused) {
        device_rows{target_, x_.size()}
            .with("boundary_gather", source_, x, ghosts, x_)
            .run([](auto i, auto source, auto x, auto ghosts, auto gathered) {
                when(source[i] >= 0, [&] { gathered[i] = x[source[i]]; }, [&] { gathered[i] = ghosts[~source[i]]; });
            });
        multiply_(x_, y_, unused);
        device_rows{target_, row_.size()}
            .with("boundary_store", row_, place_, y_, y)
            .run([](auto i, auto row, auto place, auto sums, auto y) { y[row[i]] = sums[place[i]]; });
    }

private:
    static std::vector<std::int64_t> indices_used(const local_pattern& pattern, const boundary& edge, index_run own) {
        std::vector<bool> is_used(static_cast<std::size_t>(own.size()));
        for (const std::int64_t row : edge.rows) {
            is_used[static_cast<std::size_t>(row)] = true;
            for (const std::int32_t column : pattern.columns_in(row))
                if (own.contains(column)) is_used[static_cast<std::size_t>(column - own.first)] = true;
        }
        std::vector<std::int64_t> own_indices, indices;
        for (std::size_t k = 0; k < is_used.size(); ++k)
            if (is_used[k]) own_indices.push_back(own.first + static_cast<std::int64_t>(k));
        std::ranges::merge(own_indices, edge.ghosts, std::back_inserter(indices));
        return indices;
    }

    device target_;
    product<T> multiply_;
    array<std::int64_t> source_; ///< For each index: an element of x, or the complement of a ghost's number.
    array<std::int64_t> row_, place_;
    array<T> x_, y_;
};

template <real T>
void keep_diagonal_block(local_pattern& pattern, std::vector<T>& values, index_run own) {
    std::size_t next = 0, kept = 0;
    for (std::int64_t& end : std::span(pattern.start).subspan(1)) {
        for (; next < static_cast<std::size_t>(end); ++next) {
            if (!own.contains(pattern.column[next])) continue;
            pattern.column[kept] = pattern.column[next] - static_cast<std::int32_t>(own.first);
            values[kept++] = values[next];
        }
        end = static_cast<std::int64_t>(kept);
    }
    pattern.column.resize(kept);
    values.resize(kept);
}

template <real T>
struct rank_product {
    std::shared_ptr<const halo_plan> plan;
    std::shared_ptr<halo_buffers<T>> halo; ///< It is null without neighbours.
    std::shared_ptr<boundary_product<T>> of_boundary;
    product<T> of_block;

    bool operator()(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) const {
        if (halo) {
            device_rows{plan->target, plan->sent.size()}
                .with("pack_halo", plan->sent, x, halo->sent())
                .run([](auto i, auto place, auto x, auto sent) { sent[i] = x[place[i]]; });
            halo->start();
        }
        if (plan->ranks.size() == 1) return of_block(x, y, x_dot_y);
        scalar<T> unused(result_cell{make_scalar_storage(sizeof(T))});
        of_block(x, y, unused);
        if (halo) halo->finish();
        if (of_boundary) of_boundary->launch(x, halo->received(), y, unused);
        return false;
    }
};

} // namespace

template <real T>
distributed_matrix<T> distribute_matrix(const mpi::partition& rows, local_pattern pattern, std::vector<T> values) {
    const index_run own = own_run(rows);
    const boundary edge(pattern, own);
    rank_product<T> multiply{};
    multiply.plan = std::make_shared<const halo_plan>(rows.ranks(), rows.cuts(), edge.ghosts);
    const device& target = multiply.plan->target;
    array<T> diagonal;
    rows.ranks().agree([&] {
        if (!multiply.plan->neighbours.empty()) multiply.halo = std::make_shared<halo_buffers<T>>(multiply.plan, 1);
        if (!edge.rows.empty())
            multiply.of_boundary = std::make_shared<boundary_product<T>>(pattern, values, edge, own, target);
        keep_diagonal_block(pattern, values, own);
        const data_region region(target, copyin(std::as_const(values)));
        checked_csr<T> block(csr_view(pattern.start, pattern.column, values), target);
        multiply.of_block = product_of(store(block));
        diagonal = std::move(block).diagonal();
    });
    return {std::move(multiply), std::move(diagonal)};
}

template distributed_matrix<float> distribute_matrix(const mpi::partition&, local_pattern, std::vector<float>);
template distributed_matrix<double> distribute_matrix(const mpi::partition&, local_pattern, std::vector<double>);
template distributed_matrix<double_float> distribute_matrix(const mpi::partition&, local_pattern,
                                                            std::vector<double_float>);

} // namespace orime::detail

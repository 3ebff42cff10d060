#include "distributed/distributed_product.hpp"

#include "distributed/ghost_terms.hpp"
#include "solvers/sparse/choose_format.hpp"

#include <orime/data_region.hpp>
#include <orime/detail/halo.hpp>

#include <algorithm>

namespace orime::detail {
namespace {

/// Holds a copy of the rows that have other ranks' columns.
template <real T>
struct boundary_rows : boundary {
    boundary_rows(const local_pattern& all, std::span<const T> given, index_run own) : boundary(all, own) {
        for (const std::int64_t row : rows) {
            const std::span<const std::int32_t> columns = all.columns_in(row);
            const std::span<const T> entries = given.subspan(to_bits(all.start[to_bits(row)]), columns.size());
            pattern.column.insert(pattern.column.end(), columns.begin(), columns.end());
            values.insert(values.end(), entries.begin(), entries.end());
            pattern.start.push_back(std::ssize(values));
        }
    }

    [[nodiscard]] std::int32_t number_of(std::int64_t ghost) const {
        return static_cast<std::int32_t>(std::ranges::lower_bound(ghosts, ghost) - ghosts.begin());
    }
    [[nodiscard]] const T& value_at(const std::int32_t& column) const {
        return values[to_bits(&column - pattern.column.data())];
    }
    [[nodiscard]] std::vector<std::pair<std::int32_t, T>> terms_in(std::int64_t k, index_run columns) const {
        std::vector<std::pair<std::int32_t, T>> terms;
        for (const std::int32_t& column : pattern.columns_in(k))
            if (columns.contains(column)) terms.emplace_back(number_of(column), value_at(column));
        return terms;
    }

    local_pattern pattern{{0}, {}};
    std::vector<T> values;
};

/// Some of the boundary's rows as a small square matrix, so that any format can hold them. Its indices stand for the
/// columns that they use and for the rows themselves, in order. The other rows are empty.
template <real T>
class boundary_product {
public:
    boundary_product(const boundary_rows<T>& edge, std::span<const std::int64_t> chosen, index_run own,
                     const device& target)
        : target_(target) {
        std::vector<std::int64_t> indices, rows;
        for (const std::int64_t k : chosen) {
            indices.push_back(own.first + rows.emplace_back(edge.rows[to_bits(k)]));
            std::ranges::copy(edge.pattern.columns_in(k), std::back_inserter(indices));
        }
        std::ranges::sort(indices);
        indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
        const auto place_of = [&](std::int64_t index) {
            return std::ranges::lower_bound(indices, index) - indices.begin();
        };

        std::vector<std::int64_t> start{0}, places;
        std::vector<std::int32_t> columns;
        std::vector<T> entries;
        for (const std::int64_t k : chosen) {
            start.resize(to_bits(places.emplace_back(place_of(own.first + edge.rows[to_bits(k)]))) + 1, start.back());
            for (const std::int32_t& column : edge.pattern.columns_in(k)) {
                columns.push_back(static_cast<std::int32_t>(place_of(column)));
                entries.push_back(edge.value_at(column));
            }
            start.push_back(std::ssize(columns));
        }
        start.resize(indices.size() + 1, start.back());
        multiply_ = product_of(store(checked_csr<T>(csr_view(start, columns, entries), target)));

        for (std::int64_t& index : indices) index = own.contains(index) ? index - own.first : ~edge.number_of(index);
        source_ = array(indices);
        row_ = array(rows);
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
class rank_product {
public:
    rank_product(std::shared_ptr<const halo_plan> plan, stored_pointer<T> block, const boundary_rows<T>& edge,
                 index_run own)
        : plan_(std::move(plan)), block_(std::move(block)), in_parts_(block_->in_parts()), rows_(own.size()),
          below_(edge.number_of(own.first)) {
        if (!plan_->is_empty()) halo_ = std::make_shared<halo_buffers<T>>(plan_, 1);
        std::vector<std::int64_t> anew;
        term_list<T> before, after;
        for (std::int64_t k = 0; const std::int64_t row : edge.rows) {
            auto earlier = edge.terms_in(k, {0, own.first}), later = edge.terms_in(k, {own.last, INT64_MAX});
            // A long row is summed in segments, which depend on all its columns.
            if (std::ssize(edge.pattern.columns_in(k)) > sparse_pattern::longest_whole_row ||
                (!earlier.empty() && !in_parts_)) {
                anew.push_back(k);
            } else {
                while (!earlier.empty() && waiting_ < row) before.add_row(waiting_++, {});
                if (!earlier.empty()) before.add_row(waiting_++, std::move(earlier));
                if (!later.empty()) after.add_row(row, std::move(later));
            }
            ++k;
        }
        earlier_.emplace(device_rows{plan_->target, rows_}, before);
        later_.emplace(device_rows{plan_->target, rows_}, after);
        if (!anew.empty()) anew_.emplace(edge, anew, own, plan_->target);
    }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) {
        const device& target = plan_->target;
        if (plan_->ranks.size() == 1) return block_->multiply(x, y, x_dot_y);
        if (halo_) {
            device_rows{target, plan_->sent.indices.size()}
                .with("pack_halo", below_, plan_->sent.indices, x, halo_->sent())
                .run([](auto i, auto below, auto place, auto x, auto sent) { sent[i] = x[place[i] - below]; });
            halo_->start();
        }
        scalar<T> unused(result_cell{make_scalar_storage(sizeof(T))});
        waiting_ > 0 ? in_parts_({waiting_, rows_}, false, x, y) : void(block_->multiply(x, y, unused));
        if (!halo_) return false;
        halo_->finish();
        earlier_->launch(false, halo_->received(), y);
        if (waiting_ > 0) in_parts_({0, waiting_}, true, x, y);
        later_->launch(true, halo_->received(), y);
        if (anew_) anew_->launch(x, halo_->received(), y, unused);
        return false;
    }

private:
    std::shared_ptr<const halo_plan> plan_;
    std::shared_ptr<halo_buffers<T>> halo_; ///< It is null without neighbours.
    stored_pointer<T> block_;
    typename stored_matrix<T>::partial_product in_parts_;
    std::int64_t rows_;
    std::int64_t below_;       ///< So many ghosts belong to earlier ranks.
    std::int64_t waiting_ = 0; ///< The sums of the rows before this one start with `earlier_`.
    std::optional<ghost_terms<T>> earlier_, later_;
    std::optional<boundary_product<T>> anew_;
};

} // namespace

template <real T>
distributed_matrix<T> distribute_matrix(const mpi::partition& rows, local_pattern pattern, std::vector<T> values) {
    const index_run own = own_run(rows);
    const boundary_rows<T> edge(pattern, values, own);
    const std::shared_ptr<const halo_plan> plan = plan_ghosts(rows.ranks(), rows.cuts(), edge.ghosts);
    distributed_matrix<T> matrix{{}, {}, std::ssize(edge.ghosts)};
    rows.ranks().agree([&] {
        keep_diagonal_block(pattern, values, own);
        const data_region region(plan->target, copyin(std::as_const(values)));
        checked_csr<T> block(csr_view(pattern.start, pattern.column, values), plan->target);
        matrix.multiply = std::bind_front(&rank_product<T>::multiply,
                                          std::make_shared<rank_product<T>>(plan, store(block), edge, own));
        matrix.diagonal = std::move(block).diagonal();
    });
    return matrix;
}

template distributed_matrix<float> distribute_matrix(const mpi::partition&, local_pattern, std::vector<float>);
template distributed_matrix<double> distribute_matrix(const mpi::partition&, local_pattern, std::vector<double>);
template distributed_matrix<double_float> distribute_matrix(const mpi::partition&, local_pattern,
                                                            std::vector<double_float>);

} // namespace orime::detail

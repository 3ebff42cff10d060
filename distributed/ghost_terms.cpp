#include "distributed/ghost_terms.hpp"

#include "solvers/sparse/planes.hpp"

#include <algorithm>
#include <set>

namespace orime::detail {
namespace {

/// Calls use(row, offset, value) for each term.
template <real T, class Use>
void for_each_term(const term_list<T>& terms, const Use& use) {
    for (std::size_t i = 0, k = 0; i < terms.rows.size(); ++i)
        for (; k < to_bits(terms.starts[i + 1]); ++k)
            use(terms.rows[i], terms.ghosts[k] - terms.rows[i], terms.values[k]);
}

} // namespace

template <real T>
void term_list<T>::add_row(std::int64_t row, std::vector<std::pair<std::int32_t, T>> terms) {
    std::ranges::stable_sort(terms, {}, &std::pair<std::int32_t, T>::first);
    for (const auto& [ghost, value] : terms) {
        if (std::ssize(ghosts) == starts.back() || ghosts.back() != ghost) {
            ghosts.push_back(ghost);
            values.push_back(T{0});
        }
        values.back() += value;
    }
    rows.push_back(static_cast<std::int32_t>(row));
    starts.push_back(std::ssize(ghosts));
}

template <real T>
ghost_terms<T>::ghost_terms(device_rows all, const term_list<T>& terms) : all_(std::move(all)) {
    if (terms.rows.empty()) return;
    const index_run band{terms.rows.front(), terms.rows.back() + 1};
    const std::size_t most =
        all_.device.kind() == device_kind::cpu ? 3 * terms.values.size() / to_bits(2 * band.size()) : 0;
    std::set<std::int32_t> found;
    for_each_term(terms, [&](std::int32_t, std::int32_t offset, T) {
        if (found.size() <= most) found.insert(offset);
    });
    if (found.size() > most) {
        row_ = array(terms.rows);
        start_ = array(terms.starts);
        ghost_ = array(terms.ghosts);
        value_ = array(terms.values);
        return;
    }
    const std::vector<std::int32_t> offsets(found.begin(), found.end());
    std::vector<std::int64_t> bases(offsets.size());
    for (std::int64_t d = 0; std::int64_t& base : bases) base = d++ * plane_stride(band.size()) - band.first;
    band_ = band;
    diagonals_ = {array(offsets), array(bases), array<T>(std::ssize(offsets) * plane_stride(band.size()))};
    for_each_term(terms, [&, values = diagonals_.value.write()](std::int32_t row, std::int32_t offset, T value) {
        values[to_bits(bases[to_bits(std::ranges::lower_bound(offsets, offset) - offsets.begin())] + row)] = value;
    });
}

template <real T>
void ghost_terms<T>::launch(bool continues, std::span<const T> ghosts, array<T>& y) const {
    if (band_.size() > 0) multiply_diagonals<T>(all_, band_, continues, diagonals_, ghosts, y);
    if (row_.size() == 0) return;
    device_rows{all_.device, row_.size()}
        .with("ghost_terms", continues, row_, start_, ghost_, value_, ghosts, y)
        .run(unvectorised([](auto i, auto continues, auto row, auto start, auto ghost, auto value, auto x, auto y) {
            auto sum = local(i, T{0});
            when(continues, [&] { sum = y[row[i]]; });
            for (auto k : range(start[i], start[i + 1])) sum += value[k] * x[ghost[k]];
            y[row[i]] = sum;
        }));
}

template struct term_list<float>;
template struct term_list<double>;
template struct term_list<double_float>;
template class ghost_terms<float>;
template class ghost_terms<double>;
template class ghost_terms<double_float>;

} // namespace orime::detail

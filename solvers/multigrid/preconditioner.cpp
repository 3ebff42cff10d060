#include "solvers/multigrid/preconditioner.hpp"

#include "solvers/multigrid/near_null.hpp"

namespace orime::detail {
namespace {

struct norm_or_one {
    template <class Number>
    auto operator()(const Number& square) const {
        using type = value_t<Number>;
        return select(square > type{0}, sqrt(square), type{1});
    }
};

} // namespace

template <real T>
template <class Use>
void multigrid<T>::with_finest(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed, const Use& use) {
    const scalar<bool> has_negative = shape_.each_row()
                                          .with("multigrid_signs", matrix.diagonal(), scale_)
                                          .reduce(op::logical_or, unvectorised([](auto i, auto diagonal, auto scale) {
                                                      const auto size = 1 / sqrt(abs(diagonal[i]));
                                                      scale[i] = select(diagonal[i] < T{0}, -size, size);
                                                      return diagonal[i] < T{0};
                                                  }));
    if constexpr (std::same_as<T, precision>)
        if (shape_.pattern == matrix.pattern() && !fixed && !nodes_.any(has_negative.get()))
            return use({shape_, matrix.value()});
    const array<T> none;
    use(finest_values(matrix, fixed ? *fixed : none, shape_, nodes_));
}

template <real T>
multigrid<T>::multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed,
                        const near_null_vectors& near_null, const multigrid_settings& settings)
    : multigrid(matrix, fixed, near_null, settings, unknowns_per_node(near_null, matrix.pattern()->rows())) {}

template <real T>
multigrid<T>::multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed,
                        const near_null_vectors& near_null, const multigrid_settings& settings, int size)
    : multigrid(matrix, fixed, near_null, settings,
                {matrix.pattern()->target, nullptr, {0, matrix.pattern()->rows() / size}, {}}, size) {}

template <real T>
multigrid<T>::multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed,
                        const near_null_vectors& near_null, const multigrid_settings& settings, node_window nodes,
                        int size)
    : nodes_(std::move(nodes)), shape_(finest_shape(matrix.pattern(), nodes_, size)), scale_(shape_.rows()) {
    with_finest(matrix, fixed, [&](block_view<precision> finest) {
        hierarchy_.emplace(std::move(finest), nodes_, interleave<precision>(near_null, nodes_, size),
                           std::max(1, static_cast<int>(near_null.size())), settings);
    });
    for (const cycle_level& level : hierarchy_->cycle().levels)
        levels_.push_back({level.nodes.total() * level.shape.height, nodes_.sum(level.shape.values())});
    if (nodes_.is_shared()) hierarchy_->cycle().launch(); // This makes the buffers, which a recording cannot.
}

template <real T>
void multigrid<T>::update(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed) {
    with_finest(matrix, fixed, [&](block_view<precision> finest) { hierarchy_->update(std::move(finest)); });
}

template <real T>
void multigrid<T>::launch(const array<T>& r, const scalar<T>& size, array<T>& z) {
    v_cycle& cycle = hierarchy_->cycle();
    cycle_level& finest = cycle.levels.front();
    const device_rows rows{shape_.pattern->target, r.size()};
    const std::int64_t first = nodes_.below() * shape_.height;
    const scalar<T> norm = call_on_device<norm_or_one>(size);
    rows.with("multigrid_enter", first, T{1} / norm, std::as_const(scale_), r, finest.b)
        .run([](auto i, auto first, auto factor, auto scale, auto r, auto b) {
            b[first + i] = cast<float>(r[i] * scale[first + i] * factor);
        });
    cycle.launch();
    rows.with("multigrid_leave", first, norm, std::as_const(scale_), std::as_const(finest.x), z)
        .run([](auto i, auto first, auto norm, auto scale, auto x, auto z) {
            z[i] = cast<T>(x[first + i]) * norm * abs(scale[first + i]);
        });
}

template class multigrid<float>;
template class multigrid<double>;
template class multigrid<double_float>;

} // namespace orime::detail

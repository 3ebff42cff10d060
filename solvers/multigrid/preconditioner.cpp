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
        if (shape_.pattern == matrix.pattern() && !fixed && !has_negative.get()) return use({shape_, matrix.value()});
    const array<T> none;
    use(finest_values(matrix, fixed ? *fixed : none, shape_));
}

template <real T>
multigrid<T>::multigrid(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed,
                        const near_null_vectors& near_null, const multigrid_settings& settings)
    : shape_(finest_shape(matrix.pattern(), unknowns_per_node(near_null))), scale_(shape_.rows()) {
    with_finest(matrix, fixed, [&](block_view<precision> finest) {
        hierarchy_.emplace(std::move(finest), interleave<precision>(near_null, shape_.each_row()),
                           std::max(1, static_cast<int>(near_null.size())), settings);
    });
}

template <real T>
void multigrid<T>::update(const checked_csr<T>& matrix, const std::optional<array<T>>& fixed) {
    with_finest(matrix, fixed, [&](block_view<precision> finest) { hierarchy_->update(std::move(finest)); });
}

template <real T>
void multigrid<T>::launch(const array<T>& r, const scalar<T>& size, array<T>& z) {
    v_cycle& cycle = hierarchy_->cycle();
    cycle_level& finest = cycle.levels.front();
    const device_rows rows = shape_.each_row();
    const scalar<T> norm = call_on_device<norm_or_one>(size);
    rows.with("multigrid_enter", T{1} / norm, std::as_const(scale_), r, finest.b)
        .run([](auto i, auto factor, auto scale, auto r, auto b) { b[i] = cast<float>(r[i] * scale[i] * factor); });
    cycle.launch();
    rows.with("multigrid_leave", norm, std::as_const(scale_), std::as_const(finest.x), z)
        .run([](auto i, auto norm, auto scale, auto x, auto z) { z[i] = cast<T>(x[i]) * norm * abs(scale[i]); });
}

template <real T>
std::vector<multigrid_level> multigrid<T>::levels() const {
    std::vector<multigrid_level> sizes;
    for (const cycle_level& level : hierarchy_->cycle().levels)
        sizes.push_back({level.shape.rows(), level.shape.values()});
    return sizes;
}

template class multigrid<float>;
template class multigrid<double>;
template class multigrid<double_float>;

} // namespace orime::detail

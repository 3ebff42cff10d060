#include "solvers/sparse/near_symmetry.hpp"

#include "solvers/sparse/require_symmetric.hpp"
#include "solvers/sparse/search.hpp"

namespace orime::detail {
namespace {

constexpr int has_lower = 1, has_upper = 2, needs_fixed_rows = 4, is_doubtful = 8;

constexpr auto note_if_fixed = [](auto i, auto start, auto column, auto value, auto diagonal, auto fixed) {
    using type = value_t<decltype(value)>;
    auto is_alone = local(i, true);
    for (auto k : range(start[i], start[i + 1])) is_alone &= (column[k] == i) | (value[k] == type{0});
    fixed[i] = select(is_alone, diagonal[i], type{0});
    return is_alone & (diagonal[i] != type{0});
};

/// The host computes in other precision, so a pair within a factor of two of the tolerance is doubtful.
constexpr auto compare_with_mirrors = [](auto i, auto start, auto column, auto value, auto rounding, auto cancellation,
                                         auto diagonal, auto fixed) {
    using type = value_t<decltype(value)>;
    auto flags = local(i, 0);
    auto last_place = local(i, std::int64_t{0});
    for (auto k : range(start[i], start[i + 1])) {
        const auto j = column[k];
        when((j != i) & (value[k] != type{0}), [&] {
            const auto place = find_mirror(i, k, start, column, last_place);
            const auto mirror = select(place >= 0, value[max(place, 0)], type{0});
            const auto difference = abs(value[k] - mirror);
            const auto allowed = rounding * max(abs(value[k]), abs(mirror));
            flags |= select(j < i, int{has_lower}, int{has_upper});
            when(difference * 2 > allowed, [&] {
                const auto noise = cancellation * sqrt(abs(diagonal[i])) * sqrt(abs(diagonal[j]));
                const auto is_excused = select(fixed.size() > 0, [&] { return fixed[j] != type{0}; }, false);
                flags |= select(is_excused & (difference > allowed * 2), int{needs_fixed_rows},
                                select(is_excused | !(difference * 2 <= allowed + noise), int{is_doubtful}, 0));
            });
        });
    }
    return flags;
};

} // namespace

template <real T>
std::optional<array<T>> find_fixed_rows(const checked_csr<T>& matrix) {
    array<T> fixed(matrix.pattern()->rows());
    const scalar<bool> has_any = matrix.check_rows("fixed_rows")
                                     .with(matrix.diagonal(), fixed)
                                     .reduce(op::logical_or, unvectorised(note_if_fixed));
    if (!has_any.get()) return std::nullopt;
    return fixed;
}

template <real T>
std::optional<array<T>> require_symmetric(const checked_csr<T>& matrix) {
    if (matrix.is_symmetric()) return std::nullopt;
    std::optional<array<T>> fixed = find_fixed_rows(matrix);
    const symmetry_tolerance allowed = std::same_as<T, double> ? fine_tolerance : coarse_tolerance;
    const array<T> none;
    const int flags =
        matrix.check_rows("near_symmetry")
            .with(cast<T>(allowed.rounding), cast<T>(allowed.cancellation), matrix.diagonal(), fixed ? *fixed : none)
            .reduce(op::bit_or, unvectorised(compare_with_mirrors))
            .get();
    if (flags == 0 || flags == (has_lower | has_upper)) return std::nullopt;
    if (flags == (has_lower | has_upper | needs_fixed_rows)) return fixed;

    const sparse_pattern& pattern = *matrix.pattern();
    const std::optional<std::vector<T>> found = require_symmetric<T>(pattern.start.read(), pattern.column.read(),
                                                                     matrix.value().on_host(), {{0, pattern.rows()}});
    return found ? std::optional(array<T>(*found)) : std::nullopt;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define ORIME_INSTANTIATE(T)                                                                                           \
    template std::optional<array<T>> find_fixed_rows(const checked_csr<T>&);                                           \
    template std::optional<array<T>> require_symmetric(const checked_csr<T>&);
// NOLINTEND(bugprone-macro-parentheses)
ORIME_INSTANTIATE(float)
ORIME_INSTANTIATE(double)
ORIME_INSTANTIATE(double_float)
#undef ORIME_INSTANTIATE

} // namespace orime::detail

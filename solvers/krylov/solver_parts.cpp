#include "solvers/krylov/solver_parts.hpp"

#include "solvers/multigrid/near_null.hpp"
#include "solvers/sparse/choose_format.hpp"
#include "solvers/sparse/csr_checks.hpp"
#include "solvers/sparse/find_diagonals.hpp"
#include "solvers/sparse/near_symmetry.hpp"

#include <orime/data_region.hpp>
#include <orime/detail/rehearsal.hpp>

#include <mutex>
#include <set>

namespace orime::detail {
namespace {

/// A product may own arrays and state, which its copies then share.
template <real T>
product<T> with_shared_state(product<T> multiply) {
    return [shared = std::make_shared<product<T>>(std::move(multiply))](
               const array<T>& x, array<T>& y, scalar<T>& x_dot_y) { return (*shared)(x, y, x_dot_y); };
}

/// A multigrid leaves the fixed rows out, whichever method it serves.
template <real T>
std::optional<array<T>> fixed_rows_for(const checked_csr<T>& matrix, solver_kind kind) {
    if (kind.is_cg()) return require_symmetric(matrix);
    return kind.preconditioner == preconditioner::multigrid ? find_fixed_rows(matrix) : std::nullopt;
}

template <real T>
solver_parts<T> parts_of(const checked_csr<T>& checked, const format_choice& format, solver_kind kind) {
    const sparse_pattern& pattern = *checked.pattern();
    std::optional<array<T>> fixed = fixed_rows_for(checked, kind);
    const stored_pointer<T> matrix = store(checked, format);
    solver_parts<T> parts = solver_parts<T>::from_product({pattern.target, pattern.rows()}, product_of(matrix),
                                                          checked.diagonal(), std::move(fixed), kind);
    parts.pattern = checked.pattern();
    parts.matrix = matrix;
    return parts;
}

/// The set-up waits for each kernel's result before it launches the next, so it would compile them one by one. This
/// says whether to rehearse it first: a process does that once for each kind of solver, format and size.
template <real T>
bool needs_rehearsal(const device& target, solver_kind kind, const format_choice& format, std::size_t rows) {
    using key = std::tuple<std::string, krylov_method, preconditioner, sparse_format, std::size_t, int, int>;
    static constinit std::mutex mutex;
    static auto& done = *new std::set<key>;
    const std::scoped_lock lock(mutex);
    return done
        .emplace(target.name(), kind.method, kind.preconditioner, format.format, format.offsets.size(), format.width,
                 static_cast<int>(std::bit_width(rows)))
        .second;
}

} // namespace

template <real T>
solver_parts<T> solver_parts<T>::from_product(const device_rows& rows, product<T> stored, const array<T>& diagonal,
                                              std::optional<array<T>> fixed, solver_kind kind) {
    product<T> multiply = with_shared_state(std::move(stored));
    auto properties =
        std::make_shared<matrix_properties<T>>(analyse_stored_matrix(diagonal, std::move(fixed), multiply, rows, kind));
    return {kind, rows, std::move(multiply), std::move(properties)};
}

template <real T>
solver_parts<T> solver_parts<T>::from_csr(const csr_view<T>& given, solver_kind kind, const cg_setup& setup,
                                          void (*finish)(const solver_parts&)) {
    // The host checks a small matrix in about a millisecond, and a GPU would take a quarter of a second to compile
    // that.
    constexpr std::int64_t few_nonzeros = std::int64_t{1} << 19;
    const auto [starts, columns, values] = csr_access::arrays(given);
    const device& target = setup.device;
    const bool is_gpu = target.kind() == device_kind::gpu;
    const bool checks_on_host =
        is_gpu && values.size() <= few_nonzeros && !starts.owner && !columns.owner && !values.owner;
    const bool has_levels = kind.preconditioner == preconditioner::multigrid;
    if (has_levels && starts.size > 0)
        check_near_null(setup.near_null, {0, static_cast<std::int64_t>(starts.size) - 1});
    const auto add_levels = [&](const checked_csr<T>& checked, solver_parts& parts, bool is_rehearsal) {
        if (has_levels)
            parts.multigrid =
                std::make_shared<detail::multigrid<T>>(checked, parts.properties->fixed, setup.near_null,
                                                       multigrid_settings{target.kind(), kind.is_cg(), is_rehearsal});
    };
    const std::size_t rows = starts.size;
    const auto rehearse_with = [&](const format_choice& format, const auto& check) {
        if (!is_gpu || !needs_rehearsal<T>(target, kind, format, rows)) return;
        const auto set_up = [&] {
            const auto& checked = check();
            solver_parts parts = parts_of(checked, format, kind);
            add_levels(checked, parts, true);
            finish(parts);
            static_cast<void>(find_diagonals(*checked.pattern()));
            // Only a diagonal of very different sizes needs these, but a small solve would then wait long for them.
            if (checks_on_host)
                static_cast<void>(matrix_probe<T>(parts.rows, parts.multiply).has_penalties(checked.diagonal()));
        };
        // A reduction's kernel depends on its length, and a multigrid's levels have many.
        const auto finest = static_cast<std::int64_t>(rows);
        using lengths = std::vector<std::int64_t>;
        rehearse(target, set_up, has_levels ? lengths{finest, finest / 8 + 1, finest / 64 + 1, 4096} : lengths{0});
    };

    const data_region region(target, copyin(values.span));
    if (!checks_on_host)
        rehearse_with(guess_gpu_format(starts, columns), [&] { return checked_csr<T>(given, target); });
    const checked_csr<T> checked(given, target, checks_on_host);
    const format_choice format = choose_format(*checked.pattern(), target.kind());
    rehearse_with(format, [&]() -> const checked_csr<T>& { return checked; });
    solver_parts parts = parts_of(checked, format, kind);
    add_levels(checked, parts, false);
    return parts;
}

template <real T>
solver_parts<T> solver_parts<T>::from_operator(const linear_operator<T>& given, const device_rows& rows,
                                               bool has_diagonal, solver_kind kind) {
    rows.agree([&] {
        if (given.rows < 0) throw input_error(fmt::format("the operator has {} rows", given.rows));
        if (!given.apply) throw input_error("the operator has no apply function");
        if (kind.preconditioner == preconditioner::multigrid)
            throw input_error("multigrid needs the entries of a matrix; give a csr_view, or another preconditioner");
        if (has_diagonal && std::ssize(given.diagonal) != given.rows)
            throw input_error(fmt::format("the operator has {} rows, but its diagonal has {} entries", given.rows,
                                          given.diagonal.size()));
        if (!has_diagonal && rows.total > 0 && kind.needs_diagonal())
            throw input_error("Jacobi needs the operator's diagonal; give it, or choose preconditioner::none");
    });
    const product<T> multiply =
        with_shared_state<T>([apply = given.apply](const array<T>& x, array<T>& y, scalar<T>& /*x_dot_y*/) {
            apply(x, y);
            return false;
        });
    std::optional<array<T>> diagonal;
    if (has_diagonal && kind.trusts_diagonal()) diagonal.emplace(given.diagonal);
    const auto analysis = std::make_shared<operator_analysis<T>>(rows, multiply, std::move(diagonal), kind);
    return {kind, rows, multiply, analysis->latest(), analysis};
}

template <real T>
bool solver_parts<T>::update(vector_ref<const T> values, const std::function<void()>& once_accepted) {
    if (!pattern)
        throw input_error(analysis ? "a matrix-free solver needs no update: each solve uses the operator as it is then"
                                   : "a solver over MPI ranks cannot be updated; construct a new one");
    if (values.size() != pattern->given_entries())
        throw input_error(fmt::format("the matrix was given {} values, but the update has {}", pattern->given_entries(),
                                      values.size()));
    const data_region region(rows.device, copyin(values.span));
    const checked_csr<T> checked(pattern, values);
    std::optional<array<T>> fixed = fixed_rows_for(checked, kind);
    if (kind.needs_diagonal()) check_diagonal(checked.diagonal(), fixed, rows, kind);

    once_accepted();
    if (multigrid) multigrid->update(checked, fixed);
    const bool needs_other_format = matrix->is_halved() && !checked.is_symmetric();
    if (needs_other_format) {
        matrix = store(checked);
        multiply = product_of(matrix);
    } else {
        matrix->fill(checked);
    }
    matrix_properties<T> found = analyse_stored_matrix(checked.diagonal(), std::move(fixed), multiply, rows, kind);
    // A graph follows the array of weights, but has its own copies of these numbers and of the multigrid's.
    const bool has_same_numbers = found.scale_exponent == properties->scale_exponent && found.sign == properties->sign;
    *properties = std::move(found);
    return has_same_numbers && !needs_other_format && !multigrid;
}

template struct solver_parts<float>;
template struct solver_parts<double>;
template struct solver_parts<double_float>;

} // namespace orime::detail

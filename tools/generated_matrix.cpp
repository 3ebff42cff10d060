// From a name such as stencil7:64 to its matrix.
#include "generated_matrix.hpp"

#include "diffusion.hpp"
#include "solve_memory.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>

namespace orime::command {
namespace {

struct matrix_family {
    std::string_view name;
    int rows_per_point;
    std::int64_t nonzeros_per_row; ///< Inside the grid; on average for a mesh.
    csr_matrix (*make)(std::int32_t side, index_run rows, wanted part);
    bool is_shuffled;
};

constexpr std::array families{
    matrix_family{"stencil7", 1, 7, make_stencil<1>, false},
    matrix_family{"stencil27", 1, 27, make_stencil<3>, false},
    matrix_family{"mesh1", 1, 15, make_mesh<1>, true},
    matrix_family{"mesh3", 3, 45, make_mesh<3>, true},
};

generated_matrix generate(std::string_view name, const matrix_family& family, std::string_view size, ranks& comm) {
    constexpr std::int64_t max_rows = std::numeric_limits<std::int32_t>::max();
    const auto max_side = static_cast<std::int32_t>(std::cbrt(max_rows / family.rows_per_point));
    std::int32_t side = 0;
    const char* const end = std::from_chars(size.data(), size.data() + size.size(), side).ptr;
    if (end != size.data() + size.size() || side < 1 || side > max_side)
        throw input_error(fmt::format("{}: the size must be an integer from 1 to {}, for the limit is {} rows", name,
                                      max_side, max_rows));

    const std::int64_t rows = std::int64_t{family.rows_per_point} * side * side * side;
    require_solve_memory(name, rows, rows * family.nonzeros_per_row, comm);
    comm.partition_evenly(rows);
    if (comm.count() > 1) comm.partition_by_nonzeros(family.make(side, comm.rows(), wanted::row_start).row_start);
    csr_matrix matrix;
    comm.agree([&] { matrix = family.make(side, comm.rows(), wanted::all); });
    matrix.columns = rows;
    return {std::move(matrix), family.rows_per_point,
            std::bind_front(number_by_blocks, side, comm.rows(), family.rows_per_point, family.is_shuffled)};
}

} // namespace

std::optional<generated_matrix> generate_matrix(std::string_view name, ranks& comm) {
    const std::size_t colon = name.find(':');
    std::error_code ignored;
    if (colon == std::string_view::npos || name.find('/') != std::string_view::npos ||
        comm.sum(comm.is_root() && std::filesystem::exists(name, ignored) ? 1 : 0) > 0)
        return std::nullopt;
    for (const matrix_family& family : families)
        if (family.name == name.substr(0, colon)) return generate(name, family, name.substr(colon + 1), comm);
    throw input_error(
        fmt::format("{}: no such file; the generated matrices are stencil7:M, stencil27:M, mesh1:M and mesh3:M", name));
}

} // namespace orime::command

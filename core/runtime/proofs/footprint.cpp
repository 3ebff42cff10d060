#include "core/runtime/proofs/footprint.hpp"

#include "core/lowering/names.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

std::string index_text(std::span<const std::int64_t> index) {
    return index.size() == 1 ? fmt::format("{}", index[0]) : fmt::format("({})", fmt::join(index, ", "));
}

} // namespace

footprint::footprint(const resolved_loop& work) : work_(work) {
    const traced_kernel& kernel = *work.kernel;
    counts_.fill(1);
    for (std::size_t d = 0; d < to_bits(kernel.rank()); ++d) counts_[d] = work.counts[d];
    const std::size_t gang_rank = to_bits(work.code->gang_rank);
    for (std::size_t d = 0; d < gang_rank; ++d) counts_[max_loop_rank + d] = work.spread.gang[gang_rank - 1 - d];
    for (const std::size_t parameter : kernel.indices().numbers())
        numbers_.push_back(work.operands[parameter - to_bits(kernel.first_argument())].bits);
    operand_bits_.reserve(work.operands.size());
    for (const operand& given : work.operands) operand_bits_.push_back(from_bits<std::int64_t>(given.bits));
}

std::vector<footprint::point> footprint::corners() const {
    std::vector<point> found(1);
    for (std::size_t d = 0; d < dimensions; ++d) {
        for (std::size_t k = 0, known = counts_[d] > 1 ? found.size() : 0; k < known; ++k) {
            found.push_back(found[k]);
            found.back()[d] = counts_[d] - 1;
        }
    }
    return found;
}

footprint::point footprint::centre() const {
    point middle = counts_;
    for (std::int64_t& along : middle) along /= 2;
    return middle;
}

std::array<std::int64_t, max_loop_rank> footprint::indices_at(const point& where) const {
    std::array<std::int64_t, max_loop_rank> indices{};
    for (std::size_t d = 0; d < indices.size(); ++d)
        indices[d] = from_bits<std::int64_t>(to_bits(work_.extents[d].first) +
                                             to_bits(where[d]) * to_bits(work_.extents[d].step));
    return indices;
}

std::vector<ir::reached_element> footprint::at(const point& where, bool at_last_trip) const {
    ir::iteration one{indices_at(where), {}, at_last_trip};
    std::copy(where.begin() + max_loop_rank, where.end(), one.lane.begin());
    return work_.kernel->indices().run(one, numbers_);
}

std::size_t footprint::operand_of(const ir::array_access& access) const {
    return access.parameter - to_bits(work_.kernel->first_argument());
}

std::span<const std::int64_t> footprint::extents_of(const ir::array_access& access) const {
    const std::size_t k = operand_of(access);
    return std::span(operand_bits_).subspan(k + first_extent(parameter_of(work_, k)), access.indices.size());
}

std::optional<std::int64_t> footprint::position_of(const ir::reached_element& found) const {
    if (!found.index) return {};
    const std::span<const std::int64_t> extents = extents_of(*found.access);
    std::int64_t position = 0;
    for (std::size_t d = 0; d < extents.size(); ++d) {
        const std::int64_t along = (*found.index)[d];
        if (along < 0 || along >= extents[d]) return {};
        position = position * extents[d] + along;
    }
    return position;
}

std::string footprint::describe(const point& where) const {
    const std::array indices = indices_at(where);
    return (work_.code->gang_rank > 0 ? "gang " : "iteration ") +
           index_text(std::span(indices).first(to_bits(work_.code->rank)));
}

std::string footprint::describe(const ir::reached_element& found) const {
    std::string array = name_of_array(*work_.kernel, operand_of(*found.access));
    if (!found.index) return array;
    return fmt::format("element {} of {}", index_text(std::span(*found.index).first(found.access->indices.size())),
                       array);
}

const char* verb_of(const ir::array_access& access) {
    return access.op == opcode::load ? "reads" : access.op == opcode::store ? "writes" : "updates";
}

std::int64_t element_bytes(const resolved_loop& work, std::size_t k) {
    const ir::parameter& use = parameter_of(work, k);
    return use.element != nullptr ? use.element->size.declared : static_cast<std::int64_t>(ir::size_of(use.type));
}

} // namespace orime::detail

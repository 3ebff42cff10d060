#include "core/ir/traced_kernel.hpp"

#include "core/ir/analysis.hpp"
#include "core/ir/checked_trace.hpp"
#include "core/ir/conditions.hpp"
#include "core/ir/exact_arithmetic.hpp"
#include "core/ir/fields.hpp"
#include "core/ir/gang_rules.hpp"
#include "core/ir/lost_effects.hpp"
#include "core/ir/passes.hpp"
#include "core/ir/purity.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

namespace orime::detail {
namespace {

bool is_at_own_indices(const ir::function& body, const ir::per_value<bool>& is_variable, const ir::statement& access,
                       int rank) {
    std::vector<value_id> indices{access.operands[0]};
    if (body.parameters[access.immediate].element != nullptr) {
        indices = ir::subscripts_of(body, body[access.operands[0]]);
        for (value_id& subscript : indices) subscript = body[subscript].operands[1];
    }
    std::uint64_t parameter = 0; // Parameter 0 is the item's position.
    return std::ssize(indices) == rank && std::ranges::all_of(indices, [&](value_id index) {
               return body[index].op == opcode::parameter && body[index].immediate == ++parameter &&
                      !is_variable[index];
           });
}

void check_tables(const ir::function& body) {
    constexpr std::size_t most_bytes = 60 << 10; // Devices promise 64 KiB, and their compilers use some.
    std::set<std::pair<number_type, std::vector<std::uint64_t>>> tables;
    std::size_t bytes = 0;
    for (const ir::parameter& own : body.parameters)
        if (tables.emplace(own.type, own.contents).second) bytes += own.contents.size() * ir::size_of(own.type);
    if (bytes > most_bytes)
        throw kernel_error(fmt::format("its tables have {} bytes, and the limit is {}; pass the large ones through "
                                       ".with(...)",
                                       bytes, most_bytes));
}

} // namespace

traced_kernel::traced_kernel(const kernel_code& code, bool is_library_code)
    : code_(code), is_library_code_(is_library_code) {
    const auto trace = is_library_code ? ir::trace_once : ir::checked_trace;
    first_body_ = trace(code.trace);
    if (is_reduction()) first_combine_ = trace(code.trace_combine);
    if (!is_library_code) ir::refuse_lost_effects(first_body_, first_argument());
    is_pure_ = is_library_code ||
               (ir::is_provably_pure(first_body_.machine_code) &&
                (!is_reduction() || ir::is_provably_pure(reinterpret_cast<const void*>(code.trace_combine))));
    body_ = ir::simplify(first_body_);
    combine_ = ir::simplify(first_combine_);
    ir::refuse_stale_references(body_);
    ir::refuse_integer_and_condition(body_);
    ir::refuse_integer_and_condition(combine_);
    analyse();
    require_exact_arithmetic();
}

traced_kernel::traced_kernel(const kernel_code& code, const ir::function& body, const ir::function& combine)
    : code_(code), is_library_code_(false), is_pure_(true), body_(ir::simplify(body)), combine_(ir::simplify(combine)) {
    analyse();
    require_exact_arithmetic();
}

void traced_kernel::analyse() {
    ir::check_gang_rules(body_);
    check_tables(body_);
    if (std::ranges::any_of(combine_.parameters, ir::is_internal_array, &ir::parameter::kind))
        throw kernel_error("the function that combines two results cannot print, or have a table or a local array");
    prints_ = body_.contains(parameter_kind::log);
    operands_.assign(body_.parameters.begin() + first_argument(),
                     std::ranges::find_if(body_.parameters, ir::is_internal_array, &ir::parameter::kind));
    argument_count_ = static_cast<int>(operands_.size());
    // The native form loads every scalar, used or not.
    for (ir::parameter& argument : operands_) argument.read |= argument.kind == parameter_kind::scalar;
    // Without optimisation it also makes the loads whose values are dead, so their arrays need memory.
    for (const ir::statement& next : first_body_.statements) {
        if (next.op != opcode::load || ir::is_internal_array(first_body_.parameters[next.immediate].kind)) continue;
        ir::parameter& array = operands_[next.immediate - to_bits(first_argument())];
        array.read |= !array.written;
    }

    std::vector<number_type> results;
    for (const ir::statement& next : body_.statements)
        if (next.op == opcode::result) results.push_back(next.type);
    result_count_ = static_cast<int>(results.size());
    if (is_reduction())
        for (const number_type type : results) operands_.push_back({parameter_kind::number, type, true});
    for (const number_type type : results) operands_.push_back({parameter_kind::scalar, type, false, true});

    has_inner_loops_ = std::ranges::any_of(body_.statements, ir::is_loop, &ir::statement::op);
    find_uses();
    find_index_operands();
}

void traced_kernel::find_uses() {
    uses_.resize(operands_.size());
    const ir::per_value<bool> is_variable = ir::find_variables(body_);
    for (const ir::statement& next : body_.statements) {
        if (!ir::accesses_array(next.op) || ir::is_internal_array(body_.parameters[next.immediate].kind)) continue;
        array_use& use = uses_[next.immediate - static_cast<std::size_t>(first_argument())];
        use.touched |= ir::fields_of(body_, next);
        use.reaches_other_items |= !is_at_own_indices(body_, is_variable, next, rank());
        if (next.op != opcode::load) use.written |= ir::fields_of(body_, next);
    }
    if (is_scan()) {
        operands_[scan_output()].written = true;
        uses_[scan_output()].touched = uses_[scan_output()].written = 1;
    }
    for (std::size_t k = 0; k < operands_.size(); ++k) {
        if (operands_[k].element == nullptr) continue;
        has_structure_ = true;
        const int array = first_argument() + static_cast<int>(k);
        uses_[k].on_cpu = ir::find_access_pattern(body_, array, rank(), device_kind::cpu);
        uses_[k].on_gpu = ir::find_access_pattern(body_, array, rank(), device_kind::gpu);
    }
}

void traced_kernel::find_index_operands() {
    if (rank() > 0) indices_ = ir::index_slice(body_, rank());
    std::set<std::size_t> deciding;
    for (int d = 0; d < code_.gang_rank; ++d) deciding.insert(to_bits(d));
    for (const std::size_t parameter : indices_.numbers()) deciding.insert(parameter - to_bits(first_argument()));
    for (std::size_t k = 0; k < operands_.size(); ++k) {
        const ir::parameter& use = operands_[k];
        const bool is_used = use.read || use.written;
        if (use.kind == parameter_kind::number)
            numbers_.push_back(k);
        else if (is_used || use.element != nullptr)
            places_.push_back(k);
        if (use.kind != parameter_kind::array) continue;
        const auto extents = std::span(operands_).subspan(k + first_extent(use), to_bits(use.rank));
        if (is_used || std::ranges::any_of(extents, &ir::parameter::read)) arrays_.push_back(k);
        if (!is_used) continue;
        used_arrays_.push_back(k);
        for (int d = 0; d < use.rank; ++d) deciding.insert(k + first_extent(use) + to_bits(d));
    }
    for (const auto& [copied, stored] : ir::find_stale_copies(body_))
        if (!ir::is_internal_array(body_.parameters[copied].kind) &&
            !ir::is_internal_array(body_.parameters[stored].kind))
            stale_copies_.emplace_back(copied - to_bits(first_argument()), stored - to_bits(first_argument()));
    operands_of_indices_.assign(deciding.begin(), deciding.end());
}

std::int64_t traced_kernel::shared_bytes(std::int64_t lanes, std::int64_t workers) const {
    constexpr std::int64_t alignment = max_load_bytes;
    std::set<number_type> lane_types;
    std::int64_t bytes = 0;
    for (const ir::parameter& own : body_.parameters) {
        if (own.kind != parameter_kind::shared || (own.length == 0 && !lane_types.insert(own.type).second)) continue;
        const std::int64_t size = (own.length == 0 ? lanes : own.length) * std::int64_t(ir::size_of(own.type));
        bytes += (size + alignment - 1) / alignment * alignment;
    }
    // Lowering adds a cell in which workers vote, and one for each type of atomic to broadcast its result to the lanes.
    const bool has_workers = body_.contains(opcode::each_worker);
    const ir::per_value<int> uses = ir::count_uses(body_);
    std::set<number_type> answer_types;
    for (value_id id = 0; id < body_.size(); ++id)
        if (body_[id].op == opcode::atomic && uses[id] > 0) answer_types.insert(body_[id].type);
    const std::int64_t answer_bytes = alignment + (has_workers ? (workers + 1) / 2 * alignment : 0);
    return bytes + (has_workers ? alignment : 0) + std::ssize(answer_types) * answer_bytes;
}

bool traced_kernel::is_current() const {
    return ir::matches_trace(code_.trace, first_body_) &&
           (!is_reduction() || ir::matches_trace(code_.trace_combine, first_combine_));
}

} // namespace orime::detail

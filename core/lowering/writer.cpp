#include "core/lowering/writer.hpp"

#include "core/ir/passes.hpp"
#include "core/lowering/gang.hpp"
#include "core/lowering/layouts.hpp"
#include "core/lowering/names.hpp"

#include <orime/math.hpp>

#include <limits>

namespace orime::detail {
namespace {

std::vector<ir::function> bodies_of(const recipe& order) {
    std::vector<ir::function> bodies;
    for (std::size_t k = 0; k < order.kernels.size(); ++k) {
        ir::function& body = bodies.emplace_back(apply_layouts(order, k));
        if (order.kernels[k]->code().gang_rank > 0) body = spread_over_lanes(body, order);
    }
    return bodies;
}

} // namespace

index_value builtin(opcode which) { return index_value(defined_by{trace::emit(which, number_type::i64)}); }

void synchronise(opcode which) { trace::emit(which, number_type::boolean); }

value_id load(int array, const index_value& index) {
    const value_id place = trace::element(array, index.id());
    return trace::read(place, type_of_value(place));
}

void store(int array, const index_value& index, value_id value) {
    trace::write(trace::element(array, index.id()), value);
}

value_id atomic(atomic_kind kind, int array, const index_value& index, value_id value) {
    return trace::atomic(kind, type_of_value(value), trace::element(array, index.id()), value);
}

number_type type_of_value(value_id value) { return ir::builder::active().definition(value).type; }

value_list make_variables(value_list values) {
    for (value_id& value : values) value = trace::emit(opcode::copy, type_of_value(value), value);
    return values;
}

void assign(const value_list& variables, const value_list& values) {
    for (std::size_t k = 0; k < variables.size(); ++k) trace::write(variables[k], values[k]);
}

value_list call(const ir::function& code, const std::vector<int>& bindings) {
    value_list results;
    ir::per_value<value_id> new_id(code);
    for (value_id id = 0; id < code.size(); ++id) {
        ir::statement next = code[id];
        if (next.op == opcode::declare || next.op == opcode::own_lane || next.op == opcode::in_bounds) continue;
        ir::rename_operands(next, new_id);
        if (next.op == opcode::parameter)
            next = {opcode::copy, next.type, {bindings[next.immediate], no_value, no_value}};
        else if (next.op == opcode::result)
            next.op = opcode::copy;
        else if (ir::accesses_array(next.op))
            next.immediate = static_cast<std::uint64_t>(bindings[next.immediate]);
        new_id[id] = ir::builder::active().append(next);
        if (code[id].op == opcode::result) results.push_back(new_id[id]);
    }
    return results;
}

kernel_writer::kernel_writer(const recipe& order) : order_(order), bodies_(bodies_of(order)) {
    select_kernel(order.fused);
}

int kernel_writer::first_use(int slot) const {
    return slot < std::ssize(order_.first_use) ? order_.first_use[static_cast<std::size_t>(slot)] : slot;
}

int kernel_writer::declare(int slot, ir::parameter model) {
    model.slot = first_use(slot);
    const auto [entry, is_new] = parameter_of_slot_.try_emplace(model.slot);
    if (is_new && model.name.empty()) model.name = name_of_slot(order_, model.slot);
    if (is_new) entry->second = builder_.declare(model);
    return entry->second;
}

// Equal tables are declared once, and so is the shared array of each type through which a gang's lanes reduce.
int kernel_writer::declare_own(const ir::parameter& model) {
    if (model.kind == parameter_kind::log)
        return array(slot_count(kernel()) - 1,
                     {.kind = parameter_kind::array, .type = model.type, .name = "print_log"});
    ir::parameter own{.kind = model.kind, .type = model.type, .length = model.length, .contents = model.contents};
    if (model.length == 0) own.length = order_.lanes;
    if (model.length > 0 && model.kind != parameter_kind::table) return builder_.declare(own);
    const auto [entry, is_new] = common_arrays_.try_emplace({model.type, model.contents});
    if (is_new) entry->second = builder_.declare(own);
    return entry->second;
}

value_id kernel_writer::number(int slot, number_type type) {
    if (const auto known = order_.constants.find(first_slot_ + slot); known != order_.constants.end())
        return trace::constant(type, known->second);
    const auto which = static_cast<std::uint64_t>(declare(first_slot_ + slot, {parameter_kind::number, type}));
    return builder_.append({.op = opcode::parameter, .type = type, .immediate = which});
}

int kernel_writer::array(int slot, const ir::parameter& model) { return declare(first_slot_ + slot, model); }

int kernel_writer::shared_array(number_type type, std::int64_t length) {
    return builder_.declare({.kind = parameter_kind::shared, .type = type, .length = length});
}

value_id kernel_writer::load_scalar(int slot, number_type type) {
    return load(declare(slot, {parameter_kind::array, type}), 0);
}

index_value kernel_writer::count(number_type type) {
    return index_value(defined_by{trace::read(load_scalar(first_slot_ + header::items, type), number_type::i64)});
}

std::vector<int> kernel_writer::bind_operands(const scalar_values& held) {
    const traced_kernel& loop = kernel();
    // A gang's written arrays are not `restrict`, because a compiler would move their accesses across barriers.
    const bool has_gangs = loop.code().gang_rank > 0;
    std::vector<int> bindings;
    for (int k = 0; k < loop.argument_count(); ++k) {
        const ir::parameter& given = loop.operands()[static_cast<std::size_t>(k)];
        const int slot = header::size(loop.rank()) + k;
        const auto known = held.find(first_use(first_slot_ + slot));
        if (given.kind == parameter_kind::number)
            bindings.push_back(number(slot, given.type));
        else if (given.kind == parameter_kind::scalar)
            bindings.push_back(known != held.end() ? known->second : load_scalar(first_slot_ + slot, given.type));
        else
            bindings.push_back(array(slot, {.kind = given.kind,
                                            .type = given.type,
                                            .unique = !order_.aliased && !(has_gangs && given.written),
                                            .bytewise = given.element != nullptr}));
    }
    for (const ir::parameter& own : bodies_[current_].parameters)
        if (ir::is_own_array(own.kind)) bindings.push_back(declare_own(own));
    return bindings;
}

std::vector<int> kernel_writer::loop_arguments(const scalar_values& held) {
    const std::size_t own = current_;
    for (std::size_t k = 0; k < order_.fused; ++k) {
        select_kernel(k);
        fused_arguments_.push_back(bind_operands(held));
    }
    select_kernel(own);
    return bind_operands(held);
}

value_list kernel_writer::run_item(const index_value& item, const std::vector<int>& arguments) {
    const index_value position = order_.skips ? item + header_field(header::skipped) : item;
    const traced_kernel& loop = kernel();
    std::vector<int> bindings(static_cast<std::size_t>(1 + loop.rank()), position.id());
    // Unsigned division is cheaper than signed, and cheaper still in 32 bits.
    const auto split_position = [&]<class Unsigned>(kernel_value<Unsigned> rest) {
        for (int d = loop.rank() - 1; d >= 0; --d) {
            auto along = rest;
            if (d > 0) {
                const auto count = cast<Unsigned>(header_field(header::count(d)));
                rest /= count;
                along -= rest * count;
            }
            const index_value offset = cast<std::int64_t>(along) * header_field(header::step(d));
            bindings[static_cast<std::size_t>(d) + 1] = (header_field(header::first(d)) + offset).id();
        }
    };
    const auto items = order_.constants.find(first_slot_ + header::items);
    if (items != order_.constants.end() &&
        items->second + order_.constants.at(first_slot_ + header::skipped) <= UINT32_MAX)
        split_position(cast<std::uint32_t>(position));
    else
        split_position(cast<std::uint64_t>(position));
    const auto run = [&](std::size_t k, const std::vector<int>& own) {
        std::vector<int> all = bindings;
        all.insert(all.end(), own.begin(), own.end());
        return call(bodies_[k], all);
    };
    for (std::size_t k = 0; k < order_.fused; ++k) run(k, fused_arguments_[k]);
    return run(current_, arguments);
}

void kernel_writer::add_results(value_list results, scalar_values& held) {
    if (kernel().rank() == 0) results = call(bodies_[current_], bind_operands(held));
    int slot = first_slot_ + scratch_slot(kernel()) - static_cast<int>(results.size());
    for (const value_id value : results) held[first_use(slot++)] = value;
}

// Values pass from one kernel to the next in registers, and all stores come last: a chain of scalar arithmetic then
// waits for memory once, not once for each operation.
void kernel_writer::finish_scalars(const value_list& results) {
    scalar_values written;
    for (std::size_t k = order_.fused; k < order_.kernels.size(); ++k) {
        select_kernel(k);
        add_results(results, written);
    }
    select_kernel(order_.fused);
    store_scalars(written);
}

scalar_values kernel_writer::load_scalars() {
    scalar_values held;
    for (std::size_t k = 0; k < order_.kernels.size(); ++k) {
        int slot = order_.first_slot(k) + header::size(order_.kernels[k]->rank());
        for (const ir::parameter& use : order_.kernels[k]->operands()) {
            if (use.kind == parameter_kind::scalar && first_use(slot) == slot) held[slot] = load_scalar(slot, use.type);
            ++slot;
        }
    }
    return held;
}

void kernel_writer::store_scalars(const scalar_values& held) {
    for (const auto& [slot, value] : held)
        store(declare(slot, {parameter_kind::array, type_of_value(value)}), 0, value);
}

kernel_value<bool> kernel_writer::guard_allows() {
    return index_value(defined_by{load_scalar(guard_slot(), number_type::i64)}) > 0;
}

ir::function kernel_writer::finish() {
    ir::function code = ir::drop_unused_parameters(ir::tidy(builder_.finish()));
    if (order_.what != recipe::phase::resident) return code;
    for (ir::parameter& given : code.parameters) given.unique &= !given.written; // Other groups write these meanwhile.
    return order_.aliased ? code : ir::hoist_loads(code);
}

} // namespace orime::detail

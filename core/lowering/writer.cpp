#include "core/lowering/writer.hpp"

#include "core/ir/passes.hpp"
#include "core/lowering/gang.hpp"
#include "core/lowering/layouts.hpp"
#include "core/lowering/names.hpp"

#include <orime/math.hpp>

#include <limits>

namespace orime::detail {
namespace {

ir::function body_of(const recipe& order) {
    if (order.kernels.empty()) return {};
    const ir::function placed = apply_layouts(order);
    return order.kernels.front()->code().gang_rank == 0 ? placed : spread_over_lanes(placed, order);
}

} // namespace

index_value builtin(opcode which) { return index_value(defined_by{trace::emit(which, number_type::i64)}); }

void synchronise(opcode which) { trace::emit(which, number_type::boolean); }

value_id load(int array, const index_value& index) {
    const value_id place = trace::element(array, index.id());
    return trace::read(place, ir::builder::active().definition(place).type);
}

void store(int array, const index_value& index, value_id value) {
    trace::write(trace::element(array, index.id()), value);
}

value_id atomic(atomic_kind kind, int array, const index_value& index, value_id value) {
    return trace::atomic(kind, ir::builder::active().definition(value).type, trace::element(array, index.id()), value);
}

value_list call(const ir::function& code, const std::vector<int>& bindings) {
    value_list results;
    ir::per_value<value_id> new_id(code);
    for (value_id id = 0; id < code.size(); ++id) {
        ir::statement next = code[id];
        if (next.op == opcode::declare || next.op == opcode::own_lane) continue;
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

kernel_writer::kernel_writer(const recipe& order)
    : order_(order), body_(body_of(order)), builder_(std::numeric_limits<value_id>::max()) {}

int kernel_writer::first_use(int slot) const {
    return order_.first_use.empty() ? slot : order_.first_use[static_cast<std::size_t>(slot)];
}

int kernel_writer::declare(int slot, ir::parameter model) {
    model.slot = first_use(slot);
    const auto [entry, is_new] = parameter_of_slot_.try_emplace(model.slot);
    if (is_new && model.name.empty()) model.name = name_of_slot(order_, model.slot);
    if (is_new) entry->second = builder_.declare(model);
    return entry->second;
}

// Equal tables are one, and so are the arrays of one type through which lanes reduce.
int kernel_writer::declare_own(const ir::parameter& model) {
    if (model.kind == parameter_kind::log)
        return array(slot_count(*order_.kernels.front()) - 1,
                     {.kind = parameter_kind::array, .type = model.type, .name = "print_log"});
    ir::parameter own{.kind = model.kind, .type = model.type, .length = model.length, .contents = model.contents};
    if (model.length == 0) own.length = order_.lanes;
    if (model.length > 0 && model.kind != parameter_kind::table) return builder_.declare(own);
    const auto [entry, is_new] = common_arrays_.try_emplace({model.type, model.contents});
    if (is_new) entry->second = builder_.declare(own);
    return entry->second;
}

value_id kernel_writer::number(int slot, number_type type) {
    if (const auto known = order_.constants.find(slot); known != order_.constants.end())
        return trace::constant(type, known->second);
    const auto which = static_cast<std::uint64_t>(declare(slot, {parameter_kind::number, type}));
    return builder_.append({.op = opcode::parameter, .type = type, .immediate = which});
}

int kernel_writer::array(int slot, const ir::parameter& model) { return declare(slot, model); }

int kernel_writer::shared_array(number_type type, std::int64_t length) {
    return builder_.declare({.kind = parameter_kind::shared, .type = type, .length = length});
}

value_id kernel_writer::load_scalar(int slot, number_type type) {
    return load(array(slot, {parameter_kind::array, type}), 0);
}

index_value kernel_writer::count(number_type type) {
    return index_value(defined_by{trace::read(load_scalar(header::items, type), number_type::i64)});
}

std::vector<int> kernel_writer::loop_arguments() {
    const traced_kernel& loop = *order_.kernels.front();
    // A compiler moves the accesses to a `restrict` array across barriers.
    const bool has_gangs = loop.code().gang_rank > 0;
    std::vector<int> bindings;
    for (int k = 0; k < loop.argument_count(); ++k) {
        const ir::parameter& given = loop.operands()[static_cast<std::size_t>(k)];
        const int slot = header::size(loop.rank()) + k;
        if (given.kind == parameter_kind::number)
            bindings.push_back(number(slot, given.type));
        else if (given.kind == parameter_kind::scalar)
            bindings.push_back(load_scalar(slot, given.type));
        else
            bindings.push_back(array(slot, {.kind = given.kind,
                                            .type = given.type,
                                            .unique = !order_.aliased && !(has_gangs && given.written),
                                            .bytewise = given.element != nullptr}));
    }
    for (const ir::parameter& own : body_.parameters)
        if (ir::is_own_array(own.kind)) bindings.push_back(declare_own(own));
    return bindings;
}

value_list kernel_writer::run_item(const index_value& position, const std::vector<int>& arguments) {
    const traced_kernel& loop = *order_.kernels.front();
    std::vector<int> bindings(static_cast<std::size_t>(1 + loop.rank()), position.id());
    // Unsigned division is the cheaper one, and more so in 32 bits.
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
    const auto items = order_.constants.find(header::items);
    if (items != order_.constants.end() && items->second <= UINT32_MAX)
        split_position(cast<std::uint32_t>(position));
    else
        split_position(cast<std::uint64_t>(position));
    bindings.insert(bindings.end(), arguments.begin(), arguments.end());
    return call(body_, bindings);
}

// Values pass from one kernel to the next in registers, and all stores come last: a chain of scalar arithmetic then
// waits for memory once, not once for each operation.
void kernel_writer::finish_scalars(const value_list& results) {
    std::map<int, value_id> written;
    int first_slot = 0;
    for (const traced_kernel* kernel : order_.kernels) {
        value_list values = results;
        if (kernel->rank() == 0) {
            std::vector<int> bindings;
            for (int k = 0; k < kernel->argument_count(); ++k) {
                const ir::parameter& given = kernel->operands()[static_cast<std::size_t>(k)];
                const int slot = first_use(first_slot + k);
                if (given.kind == parameter_kind::number)
                    bindings.push_back(number(slot, given.type));
                else
                    bindings.push_back(written.contains(slot) ? written[slot] : load_scalar(slot, given.type));
            }
            values = call(kernel->body(), bindings);
        }
        int slot =
            first_slot + header::size(kernel->rank()) + static_cast<int>(kernel->operands().size() - values.size());
        for (const value_id value : values) written[first_use(slot++)] = value;
        first_slot += slot_count(*kernel);
    }
    for (const auto& [slot, value] : written)
        store(array(slot, {parameter_kind::array, builder_.definition(value).type}), 0, value);
}

kernel_value<bool> kernel_writer::may_run() {
    int slot = 0;
    for (const traced_kernel* kernel : order_.kernels) slot += slot_count(*kernel);
    return index_value(defined_by{load_scalar(slot, number_type::i64)}) > 0;
}

ir::function kernel_writer::finish() { return ir::drop_unused_parameters(ir::tidy(builder_.finish())); }

} // namespace orime::detail

#include "core/lowering/writer.hpp"

#include "core/ir/passes.hpp"
#include "core/lowering/gang.hpp"
#include "core/lowering/layouts.hpp"
#include "core/lowering/names.hpp"

#include <orime/math.hpp>

#include <limits>

namespace orime::detail {
namespace {

std::vector<ir::function> bodies_of(const kernel_key& key) {
    std::vector<ir::function> bodies;
    for (std::size_t k = 0; k < key.kernels.size(); ++k) {
        ir::function& body = bodies.emplace_back(apply_layouts(key, k));
        if (key.kernels[k]->code().gang_rank > 0) body = spread_over_lanes(body, key);
    }
    return bodies;
}

} // namespace

kernel_writer::kernel_writer(const kernel_key& key) : key_(key), bodies_(bodies_of(key)) { select_kernel(key.fused); }

int kernel_writer::first_use(int arg) const {
    return arg < std::ssize(key_.first_use) ? key_.first_use[static_cast<std::size_t>(arg)] : arg;
}

int kernel_writer::declare(int arg, ir::parameter model) {
    model.arg = first_use(arg);
    const auto [entry, is_new] = parameter_of_arg_.try_emplace(model.arg);
    if (is_new && model.name.empty()) model.name = name_of_arg(key_, model.arg);
    if (is_new) entry->second = builder_.declare(model);
    return entry->second;
}

// Equal tables are declared once, and so is the shared array of each type through which a gang's lanes reduce.
int kernel_writer::declare_internal(const ir::parameter& model) {
    if (model.kind == parameter_kind::log)
        return array(arg_count(kernel()) - 1, {.kind = parameter_kind::array, .type = model.type, .name = "print_log"});
    ir::parameter own{.kind = model.kind, .type = model.type, .length = model.length, .contents = model.contents};
    if (model.length == 0) own.length = key_.lanes;
    if (model.length > 0 && model.kind != parameter_kind::table) return builder_.declare(own);
    const auto [entry, is_new] = common_arrays_.try_emplace({model.type, model.contents});
    if (is_new) entry->second = builder_.declare(own);
    return entry->second;
}

value_id kernel_writer::number(int arg, number_type type) {
    if (const auto known = key_.constants.find(first_arg_ + arg); known != key_.constants.end())
        return trace::constant(type, known->second);
    const auto which = static_cast<std::uint64_t>(declare(first_arg_ + arg, {parameter_kind::number, type}));
    return builder_.append({.op = opcode::parameter, .type = type, .immediate = which});
}

int kernel_writer::array(int arg, const ir::parameter& model) { return declare(first_arg_ + arg, model); }

int kernel_writer::shared_array(number_type type, std::int64_t length) {
    return builder_.declare({.kind = parameter_kind::shared, .type = type, .length = length});
}

value_id kernel_writer::load_scalar(int arg, number_type type) {
    return load(declare(arg, {parameter_kind::array, type}), 0);
}

index_value kernel_writer::count(number_type type) {
    return index_value(defined_by{trace::read(load_scalar(first_arg_ + header::items, type), number_type::i64)});
}

std::vector<int> kernel_writer::bind_operands(const scalar_values& held) {
    const traced_kernel& loop = kernel();
    // A gang's written arrays are not `restrict`, because a compiler would move their accesses across barriers.
    const bool has_gangs = loop.code().gang_rank > 0;
    std::vector<int> bindings;
    for (int k = 0; k < loop.argument_count(); ++k) {
        const ir::parameter& given = loop.operands()[static_cast<std::size_t>(k)];
        const int arg = header::size(loop.rank()) + k;
        const auto known = held.find(first_use(first_arg_ + arg));
        if (given.kind == parameter_kind::number)
            bindings.push_back(number(arg, given.type));
        else if (given.kind == parameter_kind::scalar)
            bindings.push_back(known != held.end() ? known->second : load_scalar(first_arg_ + arg, given.type));
        else
            bindings.push_back(array(arg, {.kind = given.kind,
                                           .type = given.type,
                                           .no_alias = !key_.aliased && !(has_gangs && given.written),
                                           .bytewise = given.element != nullptr}));
    }
    for (const ir::parameter& own : bodies_[current_].parameters)
        if (ir::is_internal_array(own.kind)) bindings.push_back(declare_internal(own));
    return bindings;
}

std::vector<int> kernel_writer::loop_arguments(const scalar_values& held) {
    const std::size_t own = current_;
    for (std::size_t k = 0; k < key_.fused; ++k) {
        select_kernel(k);
        fused_arguments_.push_back(bind_operands(held));
    }
    select_kernel(own);
    return bind_operands(held);
}

value_list kernel_writer::run_item(const index_value& position, const std::vector<int>& arguments) {
    const auto count_of = [&](int d) { return header_field(header::count(d)); };
    const auto items = key_.constants.find(first_arg_ + header::items);
    const bool is_narrow = items != key_.constants.end() && items->second <= UINT32_MAX;
    return run_item(position,
                    is_narrow ? split_position<std::uint32_t>(position, kernel().rank(), count_of)
                              : split_position<std::uint64_t>(position, kernel().rank(), count_of),
                    arguments);
}

value_list kernel_writer::run_item(const index_value& position, const value_list& iteration,
                                   const std::vector<int>& arguments) {
    std::vector<int> bindings{position.id()};
    for (int d = 0; const value_id along : iteration) {
        const index_value offset = index_value(defined_by{along}) * header_field(header::step(d));
        bindings.push_back((header_field(header::first(d++)) + offset).id());
    }
    const auto run = [&](std::size_t k, const std::vector<int>& own) {
        std::vector<int> all = bindings;
        all.insert(all.end(), own.begin(), own.end());
        return call(bodies_[k], all);
    };
    for (std::size_t k = 0; k < key_.fused; ++k) run(k, fused_arguments_[k]);
    return run(current_, arguments);
}

void kernel_writer::add_results(value_list results, scalar_values& held) {
    if (kernel().rank() == 0) results = call(bodies_[current_], bind_operands(held));
    int arg = first_arg_ + scratch_arg(kernel()) - static_cast<int>(results.size());
    for (const value_id value : results) held[first_use(arg++)] = value;
}

// Values pass from one kernel to the next in registers, and all stores come last: a chain of scalar arithmetic then
// waits for memory once, not once for each operation.
void kernel_writer::finish_scalars(const value_list& results) {
    scalar_values written;
    for (std::size_t k = key_.fused; k < key_.kernels.size(); ++k) {
        select_kernel(k);
        add_results(results, written);
    }
    select_kernel(key_.fused);
    store_scalars(written);
}

scalar_values kernel_writer::load_scalars() {
    scalar_values held;
    for (std::size_t k = 0; k < key_.kernels.size(); ++k) {
        int arg = key_.first_arg(k) + header::size(key_.kernels[k]->rank());
        for (const ir::parameter& use : key_.kernels[k]->operands()) {
            if (use.kind == parameter_kind::scalar && first_use(arg) == arg) held[arg] = load_scalar(arg, use.type);
            ++arg;
        }
    }
    return held;
}

void kernel_writer::store_scalars(const scalar_values& held) {
    for (const auto& [arg, value] : held) store(declare(arg, {parameter_kind::array, type_of_value(value)}), 0, value);
}

kernel_value<bool> kernel_writer::guard_allows() {
    return index_value(defined_by{load_scalar(guard_arg(), number_type::i64)}) > 0;
}

ir::function kernel_writer::finish() {
    ir::function code = ir::drop_unused_parameters(ir::tidy(builder_.finish()));
    if (key_.what != kernel_key::phase::persistent) return code;
    for (ir::parameter& given : code.parameters)
        given.no_alias &= !given.written; // Other groups write these meanwhile.
    return key_.aliased ? code : ir::hoist_loads(code);
}

} // namespace orime::detail

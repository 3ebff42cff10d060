// The tools with which lowering writes a kernel. It uses the kernel language, as users do.
#pragma once

#include "core/ir/builder.hpp"
#include "core/lowering/lower.hpp"

#include <orime/control.hpp>

#include <map>

namespace orime::detail {

using index_value = kernel_value<std::int64_t>;
/// One value for each part of a result.
using value_list = std::vector<value_id>;

index_value builtin(opcode which);
void synchronise(opcode which);

value_id load(int array, const index_value& index);
void store(int array, const index_value& index, value_id value);
value_id atomic(atomic_kind kind, int array, const index_value& index, value_id value);

number_type type_of_value(value_id value);
/// Copies that may be assigned to.
value_list make_variables(value_list values);
void assign(const value_list& variables, const value_list& values);

/// A loop from 0 that the device's compiler is asked to unroll.
template <class Body>
void unrolled(std::int64_t count, const Body& body) {
    trace::body loop(opcode::for_each, id_as<std::int64_t>(0), id_as<std::int64_t>(count), id_as<std::int64_t>(1));
    ir::builder::active().mark(loop.opener(), ir::unroll_mark);
    while (loop.next()) body(index_value(defined_by{loop.opener()}));
}

/// Copies `code` into the kernel. A binding is a value for a number or a scalar, and an array's number for an array.
value_list call(const ir::function& code, const std::vector<int>& bindings);

/// The present value of each scalar, by the first slot that names it.
using scalar_values = std::map<int, value_id>;

/// Slots are counted from the first of the current kernel, which at first is the recipe's main one.
class kernel_writer {
public:
    explicit kernel_writer(const recipe& order);

    /// After the last kernel come the slots of the guard and the mailbox.
    void turn_to(std::size_t kernel) {
        current_ = kernel;
        first_slot_ = order_.first_slot(kernel);
    }
    [[nodiscard]] const traced_kernel& kernel() const { return *order_.kernels[current_]; }

    value_id number(int slot, number_type type);
    index_value header_field(int slot) { return index_value(defined_by{number(slot, number_type::i64)}); }
    /// The array in `slot`, declared like `model` at its first use.
    int array(int slot, const ir::parameter& model);
    int shared_array(number_type type, std::int64_t length);
    /// The extent of a loop over a scalar.
    index_value count(number_type type);

    /// Bindings for the arguments and the own arrays of the current loop. Scalars not in `held` come from memory.
    std::vector<int> loop_arguments(const scalar_values& held = {});
    /// Runs the fused loops and the current one for the item at `position`.
    value_list run_item(const index_value& item, const std::vector<int>& arguments);

    /// Adds the current kernel's results to `held`: those given for a reduction, or those of its scalar arithmetic.
    void note_results(value_list results, scalar_values& held);
    /// Stores a reduction's `results`, if any, and runs the scalar arithmetic that follows. One lane does this.
    void finish_scalars(const value_list& results);
    /// All that the recipe's kernels read or write.
    scalar_values load_scalars();
    void store_scalars(const scalar_values& held);
    [[nodiscard]] int guard_slot() const { return first_use(order_.first_slot(order_.kernels.size())); }

    /// Writes a body that runs unless the recipe's guard forbids the launch.
    template <std::invocable Body>
    void guarded(const Body& body) {
        if (order_.guarded)
            when(may_run(), body);
        else
            body();
    }

    ir::function finish();

private:
    kernel_value<bool> may_run();
    std::vector<int> bind_operands(const scalar_values& held);
    // These count slots from the recipe's first.
    int declare(int slot, ir::parameter model);
    value_id load_scalar(int slot, number_type type);
    [[nodiscard]] int first_use(int slot) const;
    int declare_own(const ir::parameter& model);

    const recipe& order_;
    std::size_t current_ = 0;
    int first_slot_ = 0;
    /// Of each kernel, with its layouts and gangs applied. They are made before builder_ starts.
    std::vector<ir::function> bodies_;
    std::vector<std::vector<int>> fused_arguments_;
    ir::builder builder_;
    std::map<int, int> parameter_of_slot_;
    std::map<std::pair<number_type, std::vector<std::uint64_t>>, int> common_arrays_;
};

/// Each is defined in a file of its own.
void write_conversion(kernel_writer& writer, const recipe& order);
void write_reduction(kernel_writer& writer, const recipe& order);
void write_resident(kernel_writer& writer, const recipe& order);
void write_scan(kernel_writer& writer, const recipe& order);

} // namespace orime::detail

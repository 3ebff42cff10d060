// The helpers with which lowering writes a kernel. Lowering is itself traced code, in the language that users write.
#pragma once

#include "core/ir/builder.hpp"
#include "core/lowering/lower.hpp"

#include <orime/control.hpp>

#include <map>

namespace orime::detail {

using index_value = kernel_value<std::int64_t>;
/// Holds one value for each part of a result.
using value_list = std::vector<value_id>;

/// Reads a built-in index: opcode::lane, group or group_count.
index_value builtin(opcode which);
/// Emits opcode::barrier or opcode::fence.
void synchronise(opcode which);

value_id load(int array, const index_value& index);
void store(int array, const index_value& index, value_id value);
value_id atomic(atomic_kind kind, int array, const index_value& index, value_id value);

number_type type_of_value(value_id value);
/// Returns copies of the values that may be assigned to.
value_list make_variables(value_list values);
void assign(const value_list& variables, const value_list& values);

/// Emits a loop over [0, count) that the device's compiler is asked to unroll.
template <class Body>
void unrolled(std::int64_t count, const Body& body) {
    trace::body loop(opcode::for_each, id_as<std::int64_t>(0), id_as<std::int64_t>(count), id_as<std::int64_t>(1));
    ir::builder::active().mark(loop.opener(), ir::unroll_mark);
    while (loop.next()) body(index_value(defined_by{loop.opener()}));
}

/// Inlines `code` and returns its results. Each parameter has a binding: a value id for a number or a scalar, and a
/// parameter number for an array.
value_list call(const ir::function& code, const std::vector<int>& bindings);

/// The current value of each scalar, keyed by the first kernel argument that refers to it.
using scalar_values = std::map<int, value_id>;

/// Builds the IR of one launch from the traced kernels in its kernel key. Kernel arguments are counted from the first
/// of the current kernel, which at the start is the key's main one.
class kernel_writer {
public:
    explicit kernel_writer(const recipe& order);

    /// The index after the last kernel selects the arguments of the guard and of the grid sync.
    void select_kernel(std::size_t kernel) {
        current_ = kernel;
        first_slot_ = order_.first_slot(kernel);
    }
    [[nodiscard]] const traced_kernel& kernel() const { return *order_.kernels[current_]; }

    value_id number(int slot, number_type type);
    index_value header_field(int slot) { return index_value(defined_by{number(slot, number_type::i64)}); }
    /// Returns the array parameter for a kernel argument, and declares it like `model` at its first use.
    int array(int slot, const ir::parameter& model);
    int shared_array(number_type type, std::int64_t length);
    /// Loads the extent of a loop whose extent is a scalar in device memory.
    index_value count(number_type type);

    /// Returns the bindings for the current loop's arguments and for the arrays that it declares. Scalars that are not
    /// in `held` are loaded from memory.
    std::vector<int> loop_arguments(const scalar_values& held = {});
    /// Runs the fused loops and then the current one for one item, and returns the current one's results.
    value_list run_item(const index_value& item, const std::vector<int>& arguments);

    /// Adds the current kernel's results to `held`: a reduction's as given, or those of scalar arithmetic.
    void add_results(value_list results, scalar_values& held);
    /// Stores a reduction's `results`, if any, and runs the scalar arithmetic that follows. Only one lane may run this.
    void finish_scalars(const value_list& results);
    /// Loads every scalar that the launch's kernels read or write.
    scalar_values load_scalars();
    void store_scalars(const scalar_values& held);
    [[nodiscard]] int guard_slot() const { return first_use(order_.first_slot(order_.kernels.size())); }

    /// Emits `body` under the guard, if there is one: a scalar in device memory that can turn the launch into a no-op.
    template <std::invocable Body>
    void guarded(const Body& body) {
        if (order_.guarded)
            when(guard_allows(), body);
        else
            body();
    }

    ir::function finish();

private:
    kernel_value<bool> guard_allows();
    std::vector<int> bind_operands(const scalar_values& held);
    // These three count kernel arguments from the start of the launch, not of the current kernel.
    int declare(int slot, ir::parameter model);
    value_id load_scalar(int slot, number_type type);
    [[nodiscard]] int first_use(int slot) const;
    int declare_own(const ir::parameter& model);

    const recipe& order_;
    std::size_t current_ = 0;
    int first_slot_ = 0;
    /// Each kernel's body with layouts and gangs lowered. Those passes use builders, so this must precede builder_.
    std::vector<ir::function> bodies_;
    std::vector<std::vector<int>> fused_arguments_;
    ir::builder builder_;
    std::map<int, int> parameter_of_slot_;
    std::map<std::pair<number_type, std::vector<std::uint64_t>>, int> common_arrays_;
};

/// These write the kernels other than plain loops. Each is defined in a file of its own.
void write_conversion(kernel_writer& writer, const recipe& order);
void write_reduction(kernel_writer& writer, const recipe& order);
void write_resident(kernel_writer& writer, const recipe& order);
void write_scan(kernel_writer& writer, const recipe& order);

} // namespace orime::detail

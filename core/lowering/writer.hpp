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

/// A loop from 0 that the device's compiler is asked to unroll.
template <class Body>
void unrolled(std::int64_t count, const Body& body) {
    trace::body loop(opcode::for_each, id_as<std::int64_t>(0), id_as<std::int64_t>(count), id_as<std::int64_t>(1));
    ir::builder::active().mark(loop.opener(), ir::unroll_mark);
    while (loop.next()) body(index_value(defined_by{loop.opener()}));
}

/// Copies `code` into the kernel. A binding is a value for a number or a scalar, and an array's number for an array.
value_list call(const ir::function& code, const std::vector<int>& bindings);

class kernel_writer {
public:
    explicit kernel_writer(const recipe& order);

    value_id number(int slot, number_type type);
    index_value header_field(int slot) { return index_value(defined_by{number(slot, number_type::i64)}); }
    /// The array in `slot`, declared like `model` at its first use.
    int array(int slot, const ir::parameter& model);
    int shared_array(number_type type, std::int64_t length);
    /// The extent of a loop over a scalar.
    index_value count(number_type type);

    /// Bindings for the arguments and the own arrays of the loop, which is the recipe's first kernel.
    std::vector<int> loop_arguments();
    /// Runs the loop's body for the item at `position`.
    value_list run_item(const index_value& position, const std::vector<int>& arguments);

    /// Stores a reduction's `results`, if any, and runs the recipe's scalar arithmetic. One lane does this.
    void finish_scalars(const value_list& results);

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
    int declare(int slot, ir::parameter model);
    int declare_own(const ir::parameter& model);
    value_id load_scalar(int slot, number_type type);
    [[nodiscard]] int first_use(int slot) const;

    const recipe& order_;
    ir::function body_; ///< The loop's, with its layouts and gangs applied. It is made before builder_ starts.
    ir::builder builder_;
    std::map<int, int> parameter_of_slot_;
    std::map<std::pair<number_type, std::vector<std::uint64_t>>, int> common_arrays_;
};

/// Each is defined in a file of its own.
void write_conversion(kernel_writer& writer, const recipe& order);
void write_reduction(kernel_writer& writer, const recipe& order);
void write_scan(kernel_writer& writer, const recipe& order);

} // namespace orime::detail

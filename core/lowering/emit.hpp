// The statements that lowering emits. Lowering is itself traced code, in the language that users write.
#pragma once

#include "core/ir/builder.hpp"

#include <orime/control.hpp>
#include <orime/math.hpp>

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

/// Returns the coordinates of a position in row-major order. Unsigned division is cheaper than signed, and cheaper
/// still in 32 bits.
template <std::unsigned_integral Unsigned, class CountOf>
value_list split_position(const index_value& position, int rank, const CountOf& count_of) {
    value_list coordinates(static_cast<std::size_t>(rank));
    kernel_value<Unsigned> rest = cast<Unsigned>(position);
    for (int d = rank - 1; d >= 0; --d) {
        auto along = rest;
        if (d > 0) {
            const auto count = cast<Unsigned>(count_of(d));
            rest /= count;
            along -= rest * count;
        }
        coordinates[static_cast<std::size_t>(d)] = cast<std::int64_t>(along).id();
    }
    return coordinates;
}

/// Inlines `code` and returns its results. Each parameter has a binding: a value id for a number or a scalar, and a
/// parameter number for an array.
value_list call(const ir::function& code, const std::vector<int>& bindings);

} // namespace orime::detail

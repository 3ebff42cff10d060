// Translates the instructions that make and compare pointers.
#pragma once

#include "lifter/emit/emission.hpp"

namespace orime::lifter {

/// Takes any instruction that gives a pointer, except a phi.
lifted_value lift_pointer(emission& state, llvm::value instruction);

/// Returns a pointer as an integer. The host's memory has the host's addresses, on every device.
value_id address_of(emission& state, llvm::value pointer);

/// Returns two integers that have the order and the distance of the pointers.
std::pair<value_id, value_id> addresses_of(emission& state, llvm::value first, llvm::value second);

/// Makes the variables of a phi, of any type.
lifted_value variables_for(emission& state, llvm::value phi);
/// Sets them to a value that the phi takes.
void assign_incoming(emission& state, llvm::value phi, const lifted_value& variables, llvm::value incoming);
/// Returns their present values.
lifted_value snapshot(writer& out, lifted_value variables);

} // namespace orime::lifter

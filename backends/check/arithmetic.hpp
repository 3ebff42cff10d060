// Evaluates the IR's operations on the bits of numbers. Those whose result C++ leaves undefined throw a fault.
#pragma once

#include "core/ir/function.hpp"

namespace orime::detail::check {

using operation = std::uint64_t (*)(std::uint64_t a, std::uint64_t b, std::uint64_t c);

/// Returns the operation of a statement that computes a value from its operands alone.
operation operation_for(const ir::function& code, const ir::statement& next);

/// Returns the operation that gives an atomic's new element from the old one, the value and the expected value.
operation atomic_operation(atomic_kind kind, number_type type);

/// Returns a scan's addition, in which integers wrap around.
inline operation wrapping_addition(number_type type) { return atomic_operation(atomic_kind::add, type); }

std::int64_t add_exactly(std::int64_t a, std::int64_t b);

/// Any NaN equals any other.
bool same_number(number_type type, std::uint64_t a, std::uint64_t b);

std::string number_text(number_type type, std::uint64_t value);

} // namespace orime::detail::check

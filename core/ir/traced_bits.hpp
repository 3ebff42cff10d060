// Converts a traced number of any type to a 64-bit word and back, as to_bits and from_bits do on the host.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/value.hpp>

namespace orime::detail {

inline kernel_value<std::uint64_t> traced_bits(value_id value, number_type type) {
    const opcode change = ir::is_floating(type) ? opcode::bit_cast : opcode::convert;
    const value_id bits = trace::emit(change, ir::unsigned_type(ir::size_of(type)), trace::read(value, type));
    return kernel_value<std::uint64_t>(defined_by{trace::read(bits, number_type::u64)});
}

inline value_id from_traced_bits(const kernel_value<std::uint64_t>& bits, number_type type) {
    if (!ir::is_floating(type)) return trace::read(bits.id(), type);
    return trace::emit(opcode::bit_cast, type, trace::read(bits.id(), ir::unsigned_type(ir::size_of(type))));
}

} // namespace orime::detail

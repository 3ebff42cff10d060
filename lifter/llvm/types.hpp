// Asks questions of LLVM's types. An aggregate is a struct, an array or a vector.
#pragma once

#include "lifter/llvm/api.hpp"

#include <cstdint>
#include <vector>

namespace orime::lifter::llvm {

inline std::int64_t size_of(type given) { return static_cast<std::int64_t>(ABISizeOfType(the_layout, given)); }

/// A number is a float, a double, or an integer of up to 64 bits.
bool is_number(type given);
inline bool is_real(type given) { return GetTypeKind(given) == type_kind::f32 || GetTypeKind(given) == type_kind::f64; }
/// Returns the width of a number or a pointer.
unsigned bits_in(type given);

bool is_aggregate(type given);
unsigned member_count(type aggregate);
type member_type(type aggregate, unsigned k);
std::int64_t member_offset(type aggregate, unsigned k);
type without_arrays(type given);
/// Returns an empty string for all but a struct with a name.
std::string struct_name(type given);

/// A leaf is a member, at any depth, that is not itself an aggregate.
struct leaf {
    std::int64_t offset;
    type own;
};
std::vector<leaf> leaves_of(type given);
std::int64_t count_leaves(type given);

} // namespace orime::lifter::llvm

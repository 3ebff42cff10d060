// Marks the pointers into containers before anything is inlined, while their types and sizes can still be found.
// A mark is a call that returns its first argument.
#pragma once

#include "lifter/llvm/api.hpp"

namespace orime::lifter {

enum class mark {
    none,
    subscript, ///< The pointer is indexed, and so points into an array.
    array,     ///< (pointer, bytes): it points to a C array.
    vector,    ///< It points to a std::vector.
    bits,      ///< It points to a std::vector<bool>.
    span       ///< (pointer, count, bytes of each): it is the data of a std::span.
};

void mark_containers(llvm::module whole);

mark mark_of(llvm::value given);
/// Looks through casts and marks.
llvm::value unmarked(llvm::value pointer);

/// Returns whether a C array or a std::array is part of a struct.
bool is_member_of_struct(llvm::value array);

/// Removes the marks on local variables and constants, which would keep LLVM from replacing them by their values.
/// Returns whether there were any.
bool unmark_locals(llvm::module whole);

} // namespace orime::lifter

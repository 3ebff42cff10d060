// Decides from a kernel's accesses how each root is to be held: as numbers from the host, as variables, or as an array
// with certain elements.
#pragma once

#include "core/ir/lifted_program.hpp"
#include "lifter/analysis/pointers.hpp"

namespace orime::lifter {

using detail::lifted_field;
using detail::number_type;

/// The IR's type for an LLVM number. An integer of an odd width is held in the next wider type, with zeros above it.
number_type type_for(llvm::type number);
number_type integer_type(unsigned bits);
inline std::int64_t bytes_of(number_type type) { return static_cast<std::int64_t>(detail::ir::size_of(type)); }

/// Lists the numbers of a type. What is no number, such as a pointer, appears as integers.
std::vector<lifted_field> fields_of(llvm::type whole);

struct memory_access {
    llvm::value pointer;
    std::int64_t offset;
    std::int64_t bytes;
    std::optional<number_type> type; ///< A copy of a block has none.
    bool writes;
};
/// It omits loads of pointers.
std::vector<memory_access> accesses_of(llvm::value instruction);

enum class holding {
    host_numbers, ///< Each load is made on the host, and becomes an argument.
    variables,    ///< Each field is one value of the IR.
    row,          ///< It is an array of one type of number. A wider access takes several.
    structure     ///< It is an array of structs or of several dimensions, and so may have a layout.
};

struct shape {
    holding how = holding::row;
    std::int64_t element_bytes = 1;
    std::vector<lifted_field> fields = {lifted_field{}};
    int rank = 1;
    bool is_record = false;
    bool has_fixed_places = true; ///< All of its accesses are at constant offsets.
    std::int64_t reach = 0;       ///< If it is only read, and within known bounds, its accesses end here.
    block_id scope = no_block;    ///< This block dominates all of its accesses.
    std::vector<llvm::value> writes = {};
    std::string struct_name = {};
};

/// Returns the shape of each root. Throws a refusal for a store to what all iterations share.
std::vector<shape> find_shapes(const control_flow& flow, pointer_analysis& pointers, bool is_combine);

inline std::int64_t floor_mod(std::int64_t a, std::int64_t b) { return (a % b + b) % b; }

/// Returns the window if it lies within one element, and so keeps the pointer there.
std::optional<window> window_in_element(const target& one, std::int64_t element_bytes);
/// Returns one of the offsets within an element at which the target may point.
std::int64_t sample_offset(const target& one, std::int64_t element_bytes);

} // namespace orime::lifter

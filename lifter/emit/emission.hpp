// The state that all parts of the translation from LLVM's instructions to the IR share.
#pragma once

#include "lifter/emit/captures.hpp"

namespace orime::lifter {

/// Holds what is known only at run time of where a pointer stands in one of its targets. The pointer is `index`
/// elements and `inner` bytes beyond the target's own offset, and no_value stands for zero.
struct place {
    value_id index = no_value;
    value_id inner = no_value;
    std::vector<value_id> outer = {}; ///< These are the indices of all dimensions but the last.
};

/// Stands for one of LLVM's values.
struct lifted_value {
    /// It has a number for each leaf of the type. An integer has either sign; one of an odd width has zeros above it.
    std::vector<value_id> parts = {};
    // An integer that comes from an index has 64-bit twins, so that a subscript needs no conversion.
    value_id wide_signed = no_value;
    value_id wide_unsigned = no_value;
    // A pointer has a place for each target, and `tag` says which one holds if there are several.
    std::vector<place> places = {};
    value_id tag = no_value;
};

struct emission {
    /// `code` has the parameters that come before the captures.
    emission(kernel_facts& known, writer& code, detail::lifted_program& made)
        : facts(known), out(code), program(made), captures(known, code) {}

    /// Takes a constant, or a value that has been translated.
    lifted_value of(llvm::value given);
    value_id number(llvm::value given) { return of(given).parts[0]; }
    /// Returns an integer as one of 64 bits.
    value_id widened(llvm::value given, bool is_signed);
    /// These return an integer of `bits` bits in a type that C computes with, which has 32 or 64.
    value_id as_signed(value_id given, unsigned bits);
    value_id as_unsigned(value_id given, unsigned bits);
    /// Drops all but the low `bits` bits.
    value_id narrowed(value_id given, unsigned bits);

    /// Later statements and refusals belong to this instruction.
    void move_to(llvm::value instruction);

    kernel_facts& facts;
    writer& out;
    detail::lifted_program& program;
    capture_table captures;
    llvm::value current = nullptr;
    std::unordered_map<llvm::value, lifted_value> values;
    /// The kernel declares these roots: each has either an array's parameter, or a value for each field.
    std::map<std::size_t, std::size_t> arrays;
    std::map<std::size_t, std::vector<value_id>> fields;

private:
    std::unordered_map<llvm::metadata, std::uint32_t> site_at_;
    std::map<std::string, std::uint32_t> site_named_;
};

} // namespace orime::lifter

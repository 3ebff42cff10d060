// Asks questions of LLVM's values, and builds the few instructions that the lifter adds.
#pragma once

#include "lifter/llvm/api.hpp"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace orime::lifter::llvm {

/// Returns the operation of an instruction or a constant expression, and else `none`.
opcode opcode_of(value given);
inline value operand(value user, unsigned k) { return GetOperand(user, k); }
std::vector<value> operands_of(value user);
std::vector<value> users_of(value used);

std::string name_of(value given);
void set_name(value given, std::string_view name);
std::string demangled(const std::string& symbol);
std::string text_of(value given);

inline bool is_pointer(value given) { return GetTypeKind(TypeOf(given)) == type_kind::pointer; }
inline bool is_instruction(value given) { return GetValueKind(given) == value_kind::instruction; }
bool is_undefined(value given);
/// Returns a constant integer with its sign, or nothing for any other value.
std::optional<std::int64_t> integer_in(value given);

value without_casts(value given);
/// Returns the function that a call or an invoke names, or null for any other value.
value callee_of(value call);
/// Returns its name, or an empty string.
std::string callee_name(value call);
/// Returns the type that a witness function stands for: see orime::detail::type_witness.
type witnessed_by(value witness);

std::vector<value> functions_in(module whole);
std::vector<value> globals_in(module whole);
std::vector<block> blocks_in(value function);
std::vector<value> instructions_in(block part);
std::vector<value> instructions_in(value function);

/// A getelementptr adds a constant, and a multiple of each of some values. All are in bytes.
struct displacement {
    struct term {
        value index;
        std::int64_t stride;
    };

    std::int64_t constant = 0;
    std::vector<term> terms;
};
displacement displacement_of(value gep);

/// Returns a constant's bytes, or nothing if it holds an address.
std::optional<std::vector<std::byte>> bytes_of(value constant);

void add_attribute(value function, std::string_view name);
void remove_attribute(value function, std::string_view name);
/// Says that calls only compute their result, so that passes may merge and drop them.
void make_pure(value function);

value declare(module whole, const std::string& name, type signature);
/// Calls `name`, which is declared if need be, at the builder's position. Pointers are passed as pointers to bytes.
value build_call(module whole, const std::string& name, type result, std::vector<value> arguments);
value constant_integer(std::int64_t number);
type byte_pointer();
/// Like ReplaceAllUsesWith, for two pointers whose types may differ.
void replace_pointer(value old, value constant);

module read_module(const std::string& path);
/// Throws std::runtime_error if LLVM does not know the passes.
void run_passes(module whole, const std::string& pipeline);
/// It consumes `added`.
void link_into(module whole, module added);

} // namespace orime::lifter::llvm

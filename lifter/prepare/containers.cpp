#include "lifter/prepare/containers.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

constexpr std::array<const char*, 6> mark_names{"",           "orime.subscript", "orime.array", "orime.vector",
                                                "orime.bits", "orime.span"};

value build_mark(llvm::module whole, mark kind, const std::vector<value>& arguments) {
    value call = llvm::build_call(whole, mark_names[static_cast<std::size_t>(kind)], llvm::byte_pointer(), arguments);
    llvm::make_pure(llvm::callee_of(call));
    return llvm::BuildPointerCast(llvm::the_builder, call, llvm::TypeOf(arguments[0]), "");
}

bool is_pointer_arithmetic(value gep) {
    // The offset of a base class is a constant number of bytes.
    return llvm::GetNumOperands(gep) == 2 &&
           (llvm::size_of(llvm::GetGEPSourceElementType(gep)) > 1 || !llvm::integer_in(llvm::operand(gep, 1)));
}

void mark_base(llvm::module whole, value gep) {
    llvm::type source = llvm::GetGEPSourceElementType(gep);
    value base = llvm::operand(gep, 0);
    llvm::PositionBuilderBefore(llvm::the_builder, gep);
    if (is_pointer_arithmetic(gep))
        llvm::SetOperand(gep, 0, build_mark(whole, mark::subscript, {base}));
    else if (llvm::GetTypeKind(source) == llvm::type_kind::array && llvm::size_of(source) > 0)
        llvm::SetOperand(gep, 0, build_mark(whole, mark::array, {base, llvm::constant_integer(llvm::size_of(source))}));
    else if (llvm::struct_name(source).ends_with("::_Vector_impl_data"))
        llvm::SetOperand(gep, 0, build_mark(whole, mark::vector, {base}));
    else if (llvm::struct_name(source).ends_with("::_Bvector_impl_data"))
        llvm::SetOperand(gep, 0, build_mark(whole, mark::bits, {base}));
}

/// The template arguments of a std::span, as a member function's name spells them.
struct span_type {
    std::string element;
    std::uint64_t extent;
};

std::optional<span_type> span_of_member(value function) {
    const std::string symbol = llvm::name_of(function);
    if (!symbol.starts_with("_ZNKSt4span")) return {};
    const std::string name = llvm::demangled(symbol);
    const std::size_t first = name.find("std::span<") + std::string_view("std::span<").size();
    const std::size_t comma = name.rfind(", ", name.rfind("ul>::"));
    if (first > comma || comma == std::string::npos) return {};
    std::string element = name.substr(first, comma - first);
    if (element.ends_with(" const")) element.resize(element.rfind(' '));
    return span_type{element, std::stoull(name.substr(comma + 2))};
}

/// An element's size shows where a member such as operator[] steps through the span.
std::map<std::string, std::int64_t> find_span_element_sizes(llvm::module whole) {
    std::map<std::string, std::int64_t> sizes{{"double", 8},       {"float", 4}, {"int", 4},
                                              {"unsigned int", 4}, {"long", 8},  {"unsigned long", 8},
                                              {"unsigned char", 1}};
    for (value function : llvm::functions_in(whole))
        if (const std::optional<span_type> span = span_of_member(function))
            for (value next : llvm::instructions_in(function))
                if (llvm::opcode_of(next) == opcode::gep && llvm::GetNumOperands(next) == 2)
                    sizes.try_emplace(span->element, llvm::size_of(llvm::GetGEPSourceElementType(next)));
    return sizes;
}

/// A span is often copied, so the mark goes on the pointer that is loaded from it, together with its size.
void mark_span(llvm::module whole, value load, std::uint64_t extent, std::int64_t element_bytes) {
    value field = llvm::operand(load, 0);
    if (!llvm::is_pointer(load) || llvm::opcode_of(field) != opcode::gep) return;
    llvm::type span = llvm::GetGEPSourceElementType(field);
    if (!llvm::struct_name(span).starts_with("class.std::span")) return;
    llvm::PositionBuilderBefore(llvm::the_builder, llvm::GetNextInstruction(load));
    value count = llvm::constant_integer(static_cast<std::int64_t>(extent));
    if (extent == SIZE_MAX) {
        const auto other = static_cast<unsigned>(1 - *llvm::integer_in(llvm::operand(field, 2)));
        value place = llvm::BuildStructGEP2(llvm::the_builder, span, llvm::operand(field, 0), other, "");
        llvm::type word = llvm::TypeOf(count);
        count = llvm::BuildLoad2(llvm::the_builder, word,
                                 llvm::BuildPointerCast(llvm::the_builder, place, llvm::PointerType(word, 0), ""), "");
    }
    const std::vector<value> users = llvm::users_of(load);
    value marked = build_mark(whole, mark::span, {load, count, llvm::constant_integer(element_bytes)});
    for (value user : users)
        for (unsigned k = 0; k < llvm::operands_of(user).size(); ++k)
            if (llvm::operand(user, k) == load) llvm::SetOperand(user, k, marked);
}

bool may_be_local_or_constant(value pointer) {
    pointer = unmarked(pointer);
    switch (llvm::opcode_of(pointer)) {
    case opcode::alloca: return true;
    case opcode::gep: return may_be_local_or_constant(llvm::operand(pointer, 0));
    case opcode::select:
        return may_be_local_or_constant(llvm::operand(pointer, 1)) ||
               may_be_local_or_constant(llvm::operand(pointer, 2));
    default:
        return llvm::GetValueKind(pointer) == llvm::value_kind::global && llvm::IsGlobalConstant(pointer) != 0 &&
               llvm::IsDeclaration(pointer) == 0;
    }
}

/// A subscript says something only of a raw pointer as it was loaded.
bool is_needless(value call) {
    value pointer = llvm::without_casts(llvm::operand(call, 0));
    return may_be_local_or_constant(pointer) ||
           (mark_of(call) == mark::subscript && llvm::opcode_of(pointer) != opcode::load);
}

} // namespace

void mark_containers(llvm::module whole) {
    const std::map<std::string, std::int64_t> sizes = find_span_element_sizes(whole);
    for (value function : llvm::functions_in(whole)) {
        const std::optional<span_type> span = span_of_member(function);
        for (value next : llvm::instructions_in(function)) {
            if (llvm::opcode_of(next) == opcode::gep) mark_base(whole, next);
            if (llvm::opcode_of(next) == opcode::load && span && sizes.contains(span->element))
                mark_span(whole, next, span->extent, sizes.at(span->element));
        }
    }
}

mark mark_of(value given) {
    const auto* found = std::ranges::find(mark_names, llvm::callee_name(given));
    return found == mark_names.end() ? mark::none : static_cast<mark>(found - mark_names.begin());
}

value unmarked(value pointer) {
    pointer = llvm::without_casts(pointer);
    return mark_of(pointer) == mark::none ? pointer : unmarked(llvm::operand(pointer, 0));
}

bool is_member_of_struct(value array) {
    array = unmarked(array);
    if (llvm::opcode_of(array) != opcode::gep) return false;
    const std::string owner = llvm::struct_name(llvm::GetGEPSourceElementType(array));
    return owner.starts_with("struct.std::array") ? is_member_of_struct(llvm::operand(array, 0)) : !owner.empty();
}

bool unmark_locals(llvm::module whole) {
    bool has_changed = false;
    for (const char* name : mark_names) {
        value marker = llvm::GetNamedFunction(whole, name);
        for (value call : marker == nullptr ? std::vector<value>() : llvm::users_of(marker)) {
            if (!is_needless(call)) continue;
            llvm::ReplaceAllUsesWith(call, llvm::operand(call, 0));
            llvm::InstructionEraseFromParent(call);
            has_changed = true;
        }
    }
    return has_changed;
}

} // namespace orime::lifter

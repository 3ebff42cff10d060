#include "lifter/llvm/values.hpp"

#include "lifter/llvm/types.hpp"

#include <boost/core/demangle.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

namespace orime::lifter::llvm {
namespace {

constexpr int whole_function = -1;

unsigned attribute_kind(std::string_view name) { return GetEnumAttributeKindForName(name.data(), name.size()); }

template <class Item>
std::vector<Item> listed(Item first, Item (*next)(Item)) {
    std::vector<Item> all;
    for (; first != nullptr; first = next(first)) all.push_back(first);
    return all;
}

bool write_constant(value constant, std::byte* place) {
    type own = TypeOf(constant);
    const value_kind kind = GetValueKind(constant);
    if (kind == value_kind::zero || kind == value_kind::null || is_undefined(constant)) return true;
    if (kind == value_kind::integer || kind == value_kind::real) {
        if (!is_number(own)) return false;
        const std::uint64_t bits =
            ConstIntGetZExtValue(ConstBitCast(constant, IntTypeInContext(the_context, bits_in(own))));
        std::memcpy(place, &bits, (bits_in(own) + 7) / 8);
        return true;
    }
    const bool is_data = kind == value_kind::data_array || kind == value_kind::data_vector;
    if (!is_data && (kind < value_kind::array || kind > value_kind::vector)) return false;
    for (unsigned k = 0; k < member_count(own); ++k)
        if (!write_constant(is_data ? GetAggregateElement(constant, k) : operand(constant, k),
                            place + member_offset(own, k)))
            return false;
    return true;
}

/// An index that is a product, as in the arithmetic of a char pointer, gives its constant factor to the stride.
displacement::term factored(displacement::term given) {
    if (opcode_of(given.index) != opcode::mul || bits_in(TypeOf(given.index)) != 64) return given;
    for (const unsigned k : {0U, 1U})
        if (const std::optional<std::int64_t> factor = integer_in(operand(given.index, k)))
            return factored({operand(given.index, 1 - k), given.stride * *factor});
    return given;
}

} // namespace

opcode opcode_of(value given) {
    if (is_instruction(given)) return GetInstructionOpcode(given);
    return GetValueKind(given) == value_kind::expression ? GetConstOpcode(given) : opcode::none;
}

std::vector<value> operands_of(value user) {
    std::vector<value> all(static_cast<std::size_t>(GetNumOperands(user)));
    for (unsigned k = 0; k < all.size(); ++k) all[k] = operand(user, k);
    return all;
}

std::vector<value> users_of(value used) {
    std::vector<value> all;
    for (use next = GetFirstUse(used); next != nullptr; next = GetNextUse(next)) all.push_back(GetUser(next));
    return all;
}

std::string name_of(value given) {
    std::size_t length = 0;
    const char* text = GetValueName2(given, &length);
    return {text, length};
}

void set_name(value given, std::string_view name) { SetValueName2(given, name.data(), name.size()); }

std::string demangled(const std::string& symbol) {
    return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string text_of(value given) {
    char* printed = PrintValueToString(given);
    std::string text = printed;
    DisposeMessage(printed);
    return text;
}

bool is_undefined(value given) {
    return GetValueKind(given) == value_kind::undefined || GetValueKind(given) == value_kind::poison;
}

std::optional<std::int64_t> integer_in(value given) {
    if (GetValueKind(given) != value_kind::integer || !is_number(TypeOf(given))) return {};
    return ConstIntGetSExtValue(given);
}

value without_casts(value given) {
    while (opcode_of(given) == opcode::bit_cast) given = operand(given, 0);
    return given;
}

value callee_of(value call) {
    if (opcode_of(call) != opcode::call && opcode_of(call) != opcode::invoke) return nullptr;
    value called = without_casts(GetCalledValue(call));
    return GetValueKind(called) == value_kind::function ? called : nullptr;
}

std::string callee_name(value call) {
    value called = callee_of(call);
    return called == nullptr ? std::string() : name_of(called);
}

type witnessed_by(value witness) {
    const std::vector<value> all = instructions_in(without_casts(witness));
    return GetGEPSourceElementType(*std::ranges::find(all, opcode::gep, opcode_of));
}

std::vector<value> functions_in(module whole) { return listed(GetFirstFunction(whole), GetNextFunction); }
std::vector<value> globals_in(module whole) { return listed(GetFirstGlobal(whole), GetNextGlobal); }
std::vector<block> blocks_in(value function) { return listed(GetFirstBasicBlock(function), GetNextBasicBlock); }
std::vector<value> instructions_in(block part) { return listed(GetFirstInstruction(part), GetNextInstruction); }

std::vector<value> instructions_in(value function) {
    std::vector<value> all;
    for (block part : blocks_in(function)) std::ranges::copy(instructions_in(part), std::back_inserter(all));
    return all;
}

displacement displacement_of(value gep) {
    displacement found;
    type inside = GetGEPSourceElementType(gep);
    for (unsigned k = 1; k < static_cast<unsigned>(GetNumOperands(gep)); ++k) {
        const std::optional<std::int64_t> known = integer_in(operand(gep, k));
        if (k > 1 && GetTypeKind(inside) == type_kind::structure) {
            found.constant += member_offset(inside, static_cast<unsigned>(*known));
            inside = member_type(inside, static_cast<unsigned>(*known));
            continue;
        }
        if (k > 1) inside = GetElementType(inside);
        if (known)
            found.constant += *known * size_of(inside);
        else if (!is_undefined(operand(gep, k)))
            found.terms.push_back(factored({operand(gep, k), size_of(inside)}));
    }
    return found;
}

std::optional<std::vector<std::byte>> bytes_of(value constant) {
    std::vector<std::byte> bytes(static_cast<std::size_t>(size_of(TypeOf(constant))));
    return write_constant(constant, bytes.data()) ? std::optional(bytes) : std::nullopt;
}

void add_attribute(value function, std::string_view name) {
    AddAttributeAtIndex(function, whole_function, CreateEnumAttribute(the_context, attribute_kind(name), 0));
}

void remove_attribute(value function, std::string_view name) {
    RemoveEnumAttributeAtIndex(function, whole_function, attribute_kind(name));
}

void make_pure(value function) {
    add_attribute(function, attribute_kind("memory") != 0 ? "memory" : "readnone"); // LLVM 16 renamed it.
    add_attribute(function, "nounwind");
    add_attribute(function, "willreturn");
}

value declare(module whole, const std::string& name, type signature) {
    value known = GetNamedFunction(whole, name.c_str());
    return known != nullptr ? known : AddFunction(whole, name.c_str(), signature);
}

value build_call(module whole, const std::string& name, type result, std::vector<value> arguments) {
    std::vector<type> parameters;
    for (value& argument : arguments) {
        if (is_pointer(argument)) argument = BuildPointerCast(the_builder, argument, byte_pointer(), "");
        parameters.push_back(TypeOf(argument));
    }
    const auto count = static_cast<unsigned>(arguments.size());
    type signature = FunctionType(result, parameters.data(), count, 0);
    return BuildCall2(the_builder, signature, declare(whole, name, signature), arguments.data(), count, "");
}

value constant_integer(std::int64_t number) {
    return ConstInt(IntTypeInContext(the_context, 64), static_cast<std::uint64_t>(number), 0);
}

type byte_pointer() { return PointerType(IntTypeInContext(the_context, 8), 0); }

void replace_pointer(value old, value constant) { ReplaceAllUsesWith(old, ConstBitCast(constant, TypeOf(old))); }

module read_module(const std::string& path) {
    handle contents = nullptr;
    char* reason = nullptr;
    module read = nullptr;
    if (CreateMemoryBufferWithContentsOfFile(path.c_str(), &contents, &reason) != 0 ||
        ParseBitcodeInContext2(the_context, contents, &read) != 0)
        throw std::runtime_error(fmt::format("could not read the bitcode in {}", path));
    if (the_layout == nullptr) the_layout = GetModuleDataLayout(read);
    return read;
}

void run_passes(module whole, const std::string& pipeline) {
    if (handle failure = RunPasses(whole, pipeline.c_str(), nullptr, CreatePassBuilderOptions()))
        throw std::runtime_error(fmt::format("LLVM could not run its passes: {}", GetErrorMessage(failure)));
}

void link_into(module whole, module added) {
    if (LinkModules2(whole, added) != 0) throw std::runtime_error("LLVM could not link two modules");
}

} // namespace orime::lifter::llvm

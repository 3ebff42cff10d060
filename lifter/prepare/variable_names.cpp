#include "lifter/prepare/variable_names.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

std::optional<std::pair<llvm::type, std::int64_t>> member_named_by(value gep) {
    if (llvm::opcode_of(gep) != opcode::gep || llvm::GetNumOperands(gep) < 3) return {};
    llvm::type owner = llvm::GetGEPSourceElementType(gep);
    if (llvm::GetTypeKind(owner) != llvm::type_kind::structure) return {};
    return std::pair(owner, *llvm::integer_in(llvm::operand(gep, 2)));
}

bool is_closure(llvm::type given) { return llvm::struct_name(given).starts_with("class.anon"); }

bool is_of_orime(llvm::type given) { return llvm::struct_name(given).find("orime::") != std::string::npos; }

/// Orime's wrappers, such as that of firstprivate, hold the user's kernel as their first member.
llvm::type unwrapped(llvm::type closure) {
    while (is_of_orime(closure) && llvm::member_count(closure) > 0) closure = llvm::member_type(closure, 0);
    return closure;
}

/// Returns how far a pointer lies behind the function's argument, if no step to it names a member of the user's type.
/// The reads from a copy of a lambda become such steps.
std::optional<std::int64_t> offset_in_argument(value pointer) {
    pointer = unmarked(pointer);
    if (llvm::GetValueKind(pointer) == llvm::value_kind::argument) return 0;
    if (llvm::opcode_of(pointer) != opcode::gep) return {};
    const auto own = member_named_by(pointer);
    const llvm::displacement step = llvm::displacement_of(pointer);
    const std::optional<std::int64_t> base = offset_in_argument(llvm::operand(pointer, 0));
    if (!base || !step.terms.empty() || (own && !is_of_orime(own->first))) return {};
    return *base + step.constant;
}

/// Each file has its own copy of a struct's type, whose name LLVM numbers. This key is the same for all of them.
std::string key_of_field(llvm::type owner, std::int64_t position) {
    std::string name = llvm::struct_name(owner);
    if (!name.starts_with("struct.anon")) name.resize(std::min(name.size(), name.find('.', name.find('.') + 1)));
    return fmt::format("{} {} {}", name, llvm::member_count(owner), position);
}

/// Passes add suffixes after a dot, and LLVM numbers the later of two values that have one name.
std::string plain_name(value named) {
    const std::string whole = llvm::name_of(named);
    std::string name = whole.substr(0, whole.find('.'));
    const std::size_t digits = name.find_last_not_of("0123456789") + 1;
    if (name == "this1" || llvm::opcode_of(named) != opcode::alloca || name.size() - digits < 2)
        return name == "this1" ? "this" : name;
    const auto has_its_stem = [&](value other) { return llvm::name_of(other) == name.substr(0, digits); };
    return std::ranges::any_of(llvm::instructions_in(llvm::GetInstructionParent(named)), has_its_stem)
               ? name.substr(0, digits)
               : name;
}

bool is_reference_parameter(value function, const std::string& name) {
    constexpr std::string_view attribute = "dereferenceable";
    for (unsigned k = 0; k < llvm::CountParams(function); ++k)
        if (llvm::name_of(llvm::GetParam(function, k)) == name)
            return llvm::GetEnumAttributeAtIndex(
                       function, static_cast<int>(k + 1),
                       llvm::GetEnumAttributeKindForName(attribute.data(), attribute.size())) != nullptr;
    return false;
}

} // namespace

variable_names::variable variable_names::source_of(value function, value given) const {
    given = llvm::without_casts(given);
    const bool is_load = llvm::opcode_of(given) == opcode::load;
    value place = is_load ? llvm::without_casts(llvm::operand(given, 0)) : given;
    if (is_load && llvm::opcode_of(place) == opcode::load) return {source_of(function, place).name, false};
    if (const auto own = member_named_by(place); own && is_closure(own->first) && captures_.contains(*own))
        return {captures_.at(*own).name, !is_load || captures_.at(*own).is_reference};
    const std::string name = plain_name(place);
    return {name, !is_load || is_reference_parameter(function, name)};
}

void variable_names::learn_capture(value function, value field) {
    std::vector<value> users = llvm::users_of(field);
    if (users.size() == 1 && llvm::opcode_of(users[0]) == opcode::bit_cast) users = llvm::users_of(users[0]);
    for (value user : users) {
        const bool is_store =
            llvm::opcode_of(user) == opcode::store && llvm::without_casts(llvm::operand(user, 1)) == field;
        const std::string called = llvm::callee_name(user);
        // A struct is copied into the lambda by memcpy, and a class by its constructor.
        const bool is_copy = (called.starts_with("llvm.memcpy") || called.find("C2E") != std::string::npos ||
                              called.find("C1E") != std::string::npos) &&
                             llvm::GetNumArgOperands(user) > 1 && llvm::without_casts(llvm::operand(user, 0)) == field;
        if (!is_store && !is_copy) continue;
        variable source = source_of(function, llvm::operand(user, is_store ? 0 : 1));
        source.is_reference &= is_store;
        captures_.try_emplace(*member_named_by(field), source);
    }
}

void variable_names::learn(llvm::module whole) {
    for (value function : llvm::functions_in(whole)) {
        for (value next : llvm::instructions_in(function)) {
            const auto own = member_named_by(next);
            if (own && is_closure(own->first)) {
                learn_capture(function, next);
            } else if (const std::string name = own ? llvm::name_of(next) : ""; !name.empty()) {
                std::string& known = fields_[key_of_field(own->first, own->second)];
                if (known.empty() || name.size() < known.size()) known = name;
            }
        }
    }
}

variable_names::variable variable_names::named(const member& own) const {
    if (is_closure(own.first)) return captures_.contains(own) ? captures_.at(own) : variable{};
    const auto found = fields_.find(key_of_field(own.first, own.second));
    return {found == fields_.end() ? "" : found->second};
}

variable_names::variable variable_names::find(value pointer, llvm::type closure) const {
    pointer = unmarked(pointer);
    if (const std::optional<std::int64_t> offset = offset_in_argument(pointer)) {
        if (!llvm::is_aggregate(closure) || *offset >= llvm::size_of(closure)) return {};
        unsigned k = 0;
        while (k + 1 < llvm::member_count(closure) && llvm::member_offset(closure, k + 1) <= *offset) ++k;
        return named({closure, k});
    }
    if (llvm::GetValueKind(pointer) == llvm::value_kind::global) {
        const std::string name = llvm::demangled(llvm::name_of(pointer).substr(llvm::name_of(pointer).rfind(' ') + 1));
        return {name.substr(name.rfind(':') + 1)};
    }
    if (llvm::opcode_of(pointer) == opcode::alloca) return {plain_name(pointer)};
    if (llvm::opcode_of(pointer) != opcode::load && llvm::opcode_of(pointer) != opcode::gep) return {};

    const std::optional<member> own = member_named_by(pointer);
    const bool is_of_argument = offset_in_argument(llvm::operand(pointer, 0)) == 0;
    if (own && (is_closure(own->first) || (own->first == closure && is_of_argument))) return named(*own);
    const std::string outer = find(llvm::operand(pointer, 0), closure).name;
    const std::string inner = own ? named(*own).name : "";
    if (inner.empty() || inner.starts_with('_') || is_of_orime(own->first)) return {outer};
    return {outer.empty() || outer == "this" ? inner : outer + "." + inner};
}

std::string variable_names::of(value pointer, llvm::type closure) const {
    const std::string name = find(pointer, unwrapped(closure)).name;
    return name.empty() ? "a variable" : name;
}

bool variable_names::holds_reference(value place, llvm::type closure) const {
    return find(place, unwrapped(closure)).is_reference;
}

} // namespace orime::lifter

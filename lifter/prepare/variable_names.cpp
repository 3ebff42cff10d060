#include "lifter/prepare/variable_names.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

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
    if (const auto own = member_named_by(place); own && is_closure(own->first) && members_.contains(*own))
        return {members_.at(*own).name, !is_load || members_.at(*own).is_reference};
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
        members_.try_emplace(*member_named_by(field), source);
    }
}

void variable_names::learn(llvm::module whole) {
    for (value function : llvm::functions_in(whole)) {
        for (value next : llvm::instructions_in(function)) {
            const auto own = member_named_by(next);
            if (own && is_closure(own->first)) {
                learn_capture(function, next);
            } else if (const std::string name = own ? llvm::name_of(next) : ""; !name.empty()) {
                std::string& known = members_[*own].name;
                if (known.empty() || name.size() < known.size()) known = name;
            }
        }
    }
}

variable_names::variable variable_names::find(value pointer, llvm::type closure) const {
    const auto known = [&](const member& own) { return members_.contains(own) ? members_.at(own) : variable{}; };
    pointer = unmarked(pointer);
    if (llvm::GetValueKind(pointer) == llvm::value_kind::argument) return known({closure, 0});
    if (llvm::GetValueKind(pointer) == llvm::value_kind::global) {
        const std::string name = llvm::demangled(llvm::name_of(pointer).substr(llvm::name_of(pointer).rfind(' ') + 1));
        return {name.substr(name.rfind(':') + 1)};
    }
    if (llvm::opcode_of(pointer) == opcode::alloca) return {plain_name(pointer)};
    if (llvm::opcode_of(pointer) != opcode::load && llvm::opcode_of(pointer) != opcode::gep) return {};

    const std::string outer = find(llvm::operand(pointer, 0), closure).name;
    const std::optional<member> own = member_named_by(pointer);
    if (own && is_closure(own->first)) return known(*own);
    const std::string inner = own ? known(*own).name : "";
    const bool is_of_library =
        own && (inner.starts_with('_') || llvm::struct_name(own->first).find("orime::") != std::string::npos);
    if (inner.empty() || is_of_library) return {outer};
    return {outer.empty() || outer == "this" ? inner : outer + "." + inner};
}

std::string variable_names::of(value pointer, llvm::type closure) const {
    const std::string name = find(pointer, closure).name;
    return name.empty() ? "a variable" : name;
}

bool variable_names::holds_reference(value place, llvm::type closure) const {
    return find(place, closure).is_reference;
}

} // namespace orime::lifter

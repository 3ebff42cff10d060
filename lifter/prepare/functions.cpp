#include "lifter/prepare/functions.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace orime::lifter {
namespace {

using llvm::value;

const std::set<std::string> math_functions{
    "exp",  "exp2",  "expm1", "log",   "log2",  "log10", "log1p",     "pow",      "sin",  "cos",    "tan",  "asin",
    "acos", "atan",  "atan2", "sinh",  "cosh",  "tanh",  "erf",       "erfc",     "cbrt", "hypot",  "sqrt", "fma",
    "fabs", "floor", "ceil",  "trunc", "round", "rint",  "nearbyint", "copysign", "fmod", "fmuladd"};
const std::set<std::string> pure_markers{"orime_position", "orime_array_element", "orime_scalar_value",
                                         "orime_gang_extent"};
const std::set<std::string> other_markers{"orime_refuse", "orime_atomic",    "orime_print_value",
                                          "orime_print",  "orime_next_lane", "orime_lane",
                                          "orime_shared", "orime_per_lane",  "orime_own_lane"};
/// libstdc++ adds floating-point numbers in a loop of compare-and-swap, where a GPU has one instruction.
constexpr std::array<std::pair<const char*, const char*>, 4> atomic_sums{
    {{"_ZNSt13__atomic_impl15__fetch_add_fltId", "orime_fetch_add"},
     {"_ZNSt13__atomic_impl15__fetch_add_fltIf", "orime_fetch_addf"},
     {"_ZNSt13__atomic_impl15__add_fetch_fltId", "orime_add_fetch"},
     {"_ZNSt13__atomic_impl15__add_fetch_fltIf", "orime_add_fetchf"}}};

value replace_by_declaration(llvm::module whole, value function, const std::string& name) {
    if (llvm::name_of(function) == name) llvm::set_name(function, "");
    value declared = llvm::declare(whole, name, llvm::GlobalGetValueType(function));
    llvm::add_attribute(declared, "nounwind");
    llvm::replace_pointer(function, declared);
    return declared;
}

/// Returns "exp.f32" for expf and for llvm.exp.f32.
std::optional<std::string> math_name(const std::string& symbol) {
    if (symbol.starts_with("llvm.") && (symbol.ends_with(".f32") || symbol.ends_with(".f64")))
        return math_functions.contains(symbol.substr(5, symbol.size() - 9)) ? std::optional(symbol.substr(5))
                                                                            : std::nullopt;
    if (math_functions.contains(symbol)) return symbol + ".f64";
    const std::string stem = symbol.substr(0, symbol.size() - 1);
    return symbol.ends_with('f') && math_functions.contains(stem) ? std::optional(stem + ".f32") : std::nullopt;
}

/// Returns "orime_ctpop_i64" for llvm.ctpop.i64, and "orime_muldc3" for __muldc3.
std::string name_in_library(const std::string& symbol) {
    std::string name =
        symbol.substr(symbol.starts_with("llvm.") ? 5 : std::min(symbol.find_first_not_of('_'), symbol.size()));
    std::ranges::replace(name, '.', '_');
    return "orime_" + name;
}

void redirect(llvm::module whole, value function) {
    const std::string symbol = llvm::name_of(function);
    const auto* sum =
        std::ranges::find_if(atomic_sums, [&](const auto& each) { return symbol.starts_with(each.first); });
    if (symbol == "orime_in_kernel") {
        for (value call : llvm::users_of(function)) {
            llvm::ReplaceAllUsesWith(call, llvm::ConstInt(llvm::TypeOf(call), 1, 0));
            llvm::InstructionEraseFromParent(call);
        }
    } else if (pure_markers.contains(symbol)) {
        llvm::make_pure(replace_by_declaration(whole, function, symbol));
    } else if (other_markers.contains(symbol)) {
        llvm::add_attribute(replace_by_declaration(whole, function, symbol), "convergent");
    } else if (sum != atomic_sums.end()) {
        replace_by_declaration(whole, function, sum->second);
    } else if (llvm::IsDeclaration(function) == 0) {
        return;
    } else if (const std::optional<std::string> math = math_name(symbol)) {
        llvm::make_pure(replace_by_declaration(whole, function, std::string(math_prefix) + *math));
    } else if (is_in_kernel_library(name_in_library(symbol))) {
        replace_by_declaration(whole, function, name_in_library(symbol));
    } else if (is_print_function(symbol)) {
        llvm::add_attribute(function, "nounwind");
    }
}

/// clang 14 calls a base class's destructor through a cast of the function, which the inliner does not see through.
void call_without_cast(value call) {
    value called = llvm::callee_of(call);
    if (llvm::opcode_of(call) != llvm::opcode::call || called == nullptr || called == llvm::GetCalledValue(call) ||
        llvm::GetFirstUse(call) != nullptr || llvm::CountParams(called) != llvm::GetNumArgOperands(call))
        return;
    llvm::PositionBuilderBefore(llvm::the_builder, call);
    std::vector<value> arguments = llvm::operands_of(call);
    arguments.pop_back();
    for (unsigned k = 0; k < arguments.size(); ++k)
        if (llvm::is_pointer(arguments[k]))
            arguments[k] =
                llvm::BuildPointerCast(llvm::the_builder, arguments[k], llvm::TypeOf(llvm::GetParam(called, k)), "");
    llvm::BuildCall2(llvm::the_builder, llvm::GlobalGetValueType(called), called, arguments.data(),
                     llvm::CountParams(called), "");
    llvm::InstructionEraseFromParent(call);
}

/// Returns a number that surely divides the length.
std::int64_t known_factor(value length) {
    if (const std::optional<std::int64_t> known = llvm::integer_in(length)) return *known;
    const auto factor = [&](unsigned k) { return known_factor(llvm::operand(length, k)); };
    switch (llvm::opcode_of(length)) {
    case llvm::opcode::mul: return factor(0) * factor(1);
    case llvm::opcode::sext:
    case llvm::opcode::zext: return factor(0);
    default: return 1;
    }
}

} // namespace

const std::string_view kernel_library_source =
#include "kernel_library.inc"
    ;

bool is_in_kernel_library(const std::string& name) {
    return name.starts_with("orime_") && kernel_library_source.find(" " + name + "(") != std::string_view::npos;
}

bool is_print_function(const std::string& symbol) {
    static const std::set<std::string> all{"printf", "__printf_chk", "fprintf", "__fprintf_chk", "puts", "putchar"};
    return all.contains(symbol);
}

void redirect_functions(llvm::module whole) {
    for (value alias = llvm::GetFirstGlobalAlias(whole); alias != nullptr; alias = llvm::GetNextGlobalAlias(alias))
        llvm::replace_pointer(alias, llvm::AliasGetAliasee(alias));
    for (value function : llvm::functions_in(whole)) redirect(whole, function);
    for (value function : llvm::functions_in(whole))
        std::ranges::for_each(llvm::instructions_in(function), call_without_cast);
}

void redirect_long_copies(llvm::module whole, value kernel) {
    constexpr std::int64_t most_unrolled = 4096;
    for (value call : llvm::instructions_in(kernel)) {
        const std::string symbol = llvm::callee_name(call);
        if (!symbol.starts_with("llvm.mem")) continue;
        value length = llvm::operand(call, 2);
        std::int64_t unit = known_factor(length);
        if (llvm::integer_in(length) && unit <= most_unrolled) continue;
        if (unit <= 0 || unit > most_unrolled) unit = std::gcd(unit, std::int64_t{sizeof(double)});
        llvm::PositionBuilderBefore(llvm::the_builder, call);
        value bytes = llvm::constant_integer(unit);
        llvm::build_call(whole, "orime_long_" + symbol.substr(5, symbol.find('.', 5) - 5),
                         llvm::VoidTypeInContext(llvm::the_context),
                         {llvm::operand(call, 0), llvm::operand(call, 1),
                          llvm::BuildUDiv(llvm::the_builder, length, bytes, ""), bytes});
        llvm::InstructionEraseFromParent(call);
    }
}

} // namespace orime::lifter

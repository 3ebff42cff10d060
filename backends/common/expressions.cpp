#include "backends/common/expressions.hpp"

#include "core/ir/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace orime::detail {
namespace {

const std::map<opcode, std::string_view>& patterns() {
    static const auto& table = *new std::map<opcode, std::string_view>{{opcode::copy, "{0}"},
                                                                       {opcode::negate, "-{0}"},
                                                                       {opcode::bit_not, "~{0}"},
                                                                       {opcode::logical_not, "!{0}"},
                                                                       {opcode::add, "{0} + {1}"},
                                                                       {opcode::subtract, "{0} - {1}"},
                                                                       {opcode::multiply, "{0} * {1}"},
                                                                       {opcode::divide, "{0} / {1}"},
                                                                       {opcode::remainder, "{0} % {1}"},
                                                                       {opcode::bit_and, "{0} & {1}"},
                                                                       {opcode::bit_or, "{0} | {1}"},
                                                                       {opcode::bit_xor, "{0} ^ {1}"},
                                                                       {opcode::shift_left, "{0} << {1}"},
                                                                       {opcode::shift_right, "{0} >> {1}"},
                                                                       {opcode::less, "{0} < {1}"},
                                                                       {opcode::less_equal, "{0} <= {1}"},
                                                                       {opcode::greater, "{0} > {1}"},
                                                                       {opcode::greater_equal, "{0} >= {1}"},
                                                                       {opcode::equal, "{0} == {1}"},
                                                                       {opcode::not_equal, "{0} != {1}"},
                                                                       {opcode::select, "{0} ? {1} : {2}"},
                                                                       {opcode::sqrt, "sqrt{3}({0})"},
                                                                       {opcode::fma, "fma{3}({0}, {1}, {2})"},
                                                                       {opcode::abs, "fabs{3}({0})"},
                                                                       {opcode::floor, "floor{3}({0})"},
                                                                       {opcode::ceil, "ceil{3}({0})"},
                                                                       {opcode::trunc, "trunc{3}({0})"},
                                                                       {opcode::round, "round{3}({0})"},
                                                                       {opcode::rint, "rint{3}({0})"},
                                                                       {opcode::copysign, "copysign{3}({0}, {1})"}};
    return table;
}

bool is_leaf(opcode op) { return op == opcode::constant || op == opcode::parameter; }

/// In C these expressions have the right value without a declaration to convert them, so they can be inlined.
bool keeps_its_type(opcode op) {
    return op == opcode::convert || (op >= opcode::negate && op <= opcode::device_function);
}

} // namespace

std::string_view pattern_of(opcode op) {
    if (!patterns().contains(op))
        throw internal_error(fmt::format("the printer lacks operation {}", static_cast<int>(op)));
    return patterns().at(op);
}

expression_printer::expression_printer(const ir::function& code, const dialect& language)
    : code_(code), language_(language), inlined_(code) {
    choose_inlined();
}

// An expression moves only within a run of statements in which no variable changes and no body begins or ends.
void expression_printer::choose_inlined() {
    constexpr int most_operations = 4;
    const ir::per_value<bool> is_variable = ir::find_variables(code_);
    const ir::per_value<int> uses = ir::count_uses(code_);
    ir::per_value<int> operations(code_, 1);
    value_id run_start = 0;
    for (value_id id = 0; id < code_.size(); ++id) {
        const ir::statement& next = code_[id];
        inlined_[id] = is_leaf(next.op) && !is_variable[id];
        const bool repeats_operands = next.op == opcode::for_each || next.op == opcode::atomic;
        for (const value_id given : next.operands) {
            if (given < run_start || repeats_operands || uses[given] > 1 || is_variable[given] ||
                !keeps_its_type(code_[given].op) || operations[id] + operations[given] > most_operations)
                continue;
            inlined_[given] = true;
            operations[id] += operations[given];
        }
        if (next.op == opcode::assign || next.op == opcode::end || ir::opens_body(next.op)) run_start = id + 1;
    }
}

std::string expression_printer::parameter(std::uint64_t which) const {
    const ir::parameter& given = code_.parameters[which];
    if (!given.name.empty()) return given.name;
    const bool is_shared = given.kind == parameter_kind::shared;
    return fmt::format("{}{}", is_shared ? "shared" : given.kind == parameter_kind::table ? "table" : "own", which);
}

std::string expression_printer::operand(value_id id) const {
    if (id == no_value) return {};
    return inlined_[id] && !is_leaf(code_[id].op) ? fmt::format("({})", whole(id)) : whole(id);
}

std::string expression_printer::whole(value_id id) const {
    return inlined_[id] ? definition(code_[id]) : fmt::format("v{}", id);
}

std::string expression_printer::definition(const ir::statement& next) const {
    if (next.op == opcode::constant) return literal(next.type, next.immediate, language_);
    if (next.op == opcode::parameter) return parameter(next.immediate);
    if (next.op == opcode::load) return place(next);
    const std::string a = operand(next.operands[0]);
    const std::string_view suffix = next.type == number_type::f32 ? language_.float_suffix : "";
    if (language_.emulates(next)) {
        const std::string_view call = next.op == opcode::fma      ? "orime_fma_{3}({0}, {1}, {2})"
                                      : next.op == opcode::divide ? "orime_divide_{3}({0}, {1})"
                                                                  : "orime_sqrt_{3}({0})";
        return fmt::format(fmt::runtime(call), a, operand(next.operands[1]), operand(next.operands[2]),
                           type_name(next.type));
    }
    switch (next.op) {
    case opcode::bit_cast: return fmt::format("{}({})", bit_cast_name(next.type, language_), a);
    case opcode::popcount: return fmt::format("(unsigned int){}({})", language_.popcount, a);
    case opcode::lane: return std::string(language_.lane);
    case opcode::group: return std::string(language_.group);
    case opcode::group_count: return std::string(language_.group_count);
    case opcode::convert:
        return next.type == number_type::boolean ? a + " != 0" : fmt::format("({}){}", type_name(next.type), a);
    case opcode::device_function:
        return fmt::format("{}{}({})", name_of(static_cast<device_function>(next.immediate)), suffix,
                           next.operands[1] == no_value ? a : a + ", " + operand(next.operands[1]));
    default:
        return fmt::format(fmt::runtime(pattern_of(next.op)), a, operand(next.operands[1]), operand(next.operands[2]),
                           suffix);
    }
}

std::string expression_printer::aligned_type(const ir::statement& access) {
    std::string name = fmt::format("aligned{}_{}", access.detail, stored_type_name(access.type));
    std::ranges::replace(name, ' ', '_');
    return name;
}

std::string expression_printer::place(const ir::statement& access) const {
    const ir::parameter& array = code_.parameters[access.immediate];
    const std::string name = parameter(access.immediate);
    if (!array.bytewise) return fmt::format("{}[{}]", name, whole(access.operands[0]));
    const std::string qualifiers = fmt::format("{}{}", language_.global, array.written ? "" : "const ");
    const std::string address = fmt::format("({} + {})", name, operand(access.operands[0]));
    if (access.detail == 0) return fmt::format("*({}{}*){}", qualifiers, stored_type_name(access.type), address);
    return fmt::format("(({}struct {}*){})->value", qualifiers, aligned_type(access), address);
}

std::vector<std::string> expression_printer::atomic(value_id id, bool is_used) const {
    const ir::statement& next = code_[id];
    const atomic_kind kind{next.detail};
    const bool is_long = ir::size_of(next.type) == 8;
    const bool is_native = !ir::is_floating(next.type) || (kind == atomic_kind::add && language_.adds_floats);
    const std::string type =
        is_native && ir::is_floating(next.type)
            ? std::string(type_name(next.type))
            : fmt::format("{}{}", ir::is_signed(next.type) ? "" : "unsigned ", is_long ? language_.atomic_long : "int");
    const bool is_shared = code_.parameters[next.immediate].kind == parameter_kind::shared;
    const auto call = [&](atomic_kind which, const std::string& operands) {
        return fmt::format("{}{}(({}{}*)({} + {}), {})", language_.atomic_prefix[is_long ? 1 : 0],
                           language_.atomic_names[static_cast<std::size_t>(which)],
                           is_shared ? language_.shared_pointer : language_.global, type, parameter(next.immediate),
                           operand(next.operands[0]), operands);
    };
    const std::string value = operand(next.operands[1]);
    const std::string declared = fmt::format("{} v{}", type_name(next.type), id);
    if (is_native) {
        const std::string expected =
            next.operands[2] == no_value ? "" : fmt::format("({}){}, ", type, operand(next.operands[2]));
        return {(is_used ? declared + " = " : "") + call(kind, fmt::format("{}({}){}", expected, type, value)) + ";"};
    }

    // The compare-and-swap loop starts from a guess, because a plain load would race with other lanes' atomics.
    const std::string_view pattern = kind == atomic_kind::add   ? "v{0} + {1}"
                                     : kind == atomic_kind::min ? "{1} < v{0} || {1} != {1} ? {1} : v{0}"
                                                                : "v{0} < {1} || {1} != {1} ? {1} : v{0}";
    const std::string updated =
        fmt::format("({}){}({})", type, bit_cast_name(ir::unsigned_type(ir::size_of(next.type)), language_),
                    fmt::format(fmt::runtime(pattern), id, value));
    return {declared + ";",
            fmt::format("for ({} guess = 0, found;; guess = found) {{", type),
            fmt::format("    v{} = {}(guess);", id, bit_cast_name(next.type, language_)),
            fmt::format("    found = {};", call(atomic_kind::compare_exchange, "guess, " + updated)),
            "    if (found == guess) break;",
            "}"};
}

} // namespace orime::detail

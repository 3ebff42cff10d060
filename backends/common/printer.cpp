#include "backends/common/printer.hpp"

#include "core/ir/passes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace orime::detail {
namespace {

std::string_view type_name(number_type type) {
    constexpr std::array<std::string_view, 11> names = {"bool",           "signed char", "unsigned char", "short",
                                                        "unsigned short", "int",         "unsigned int",  "long",
                                                        "unsigned long",  "float",       "double"};
    return names[static_cast<std::size_t>(type)];
}

/// OpenCL allows no bool in memory or among a kernel's parameters.
std::string_view stored_type_name(number_type type) {
    return type_name(type == number_type::boolean ? number_type::u8 : type);
}

/// Hexadecimal, and through to_chars, so that neither rounding nor the locale can change it.
template <class T>
std::string finite_literal(T value, std::string_view suffix) {
    std::array<char, 32> digits{};
    char* end =
        std::to_chars(digits.data(), digits.data() + digits.size(), std::abs(value), std::chars_format::hex).ptr;
    const std::string magnitude = fmt::format("0x{}{}", std::string_view(digits.data(), end), suffix);
    return std::signbit(value) ? "(-" + magnitude + ")" : magnitude;
}

std::string literal(number_type type, std::uint64_t bits, const dialect& language) {
    if (type == number_type::boolean) return bits != 0 ? "true" : "false";
    if (type == number_type::f32)
        return std::isfinite(from_bits<float>(bits)) ? finite_literal(from_bits<float>(bits), "f")
                                                     : fmt::format("{}((int){:#x}U)", language.bits_to_float, bits);
    if (type == number_type::f64)
        return std::isfinite(from_bits<double>(bits)) ? finite_literal(from_bits<double>(bits), "")
                                                      : fmt::format("{}((long){:#x}UL)", language.bits_to_double, bits);
    if (type == number_type::i32 && bits <= INT32_MAX) return fmt::format("{}", bits);
    if (type == number_type::i64 && bits <= INT64_MAX) return fmt::format("{}L", bits);
    return fmt::format("(({}){:#x}UL)", type_name(type), bits);
}

/// {0}, {1} and {2} are the operands, and {3} the suffix of a function's name.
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

class printer {
public:
    printer(const ir::kernel& kernel, const dialect& language)
        : kernel_(kernel), code_(kernel.code), language_(language), is_variable_(ir::find_variables(code_)) {}

    std::string print() {
        text_ = language_.preamble;
        if (uses_type(code_, number_type::f64)) text_ += language_.enable_doubles;
        print_head();
        for (value_id id = 0; id < code_.size(); ++id) print_statement(id);
        return text_ + "}\n";
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> pattern, Values&&... values) {
        text_.append(4 * depth_, ' ') += fmt::format(pattern, std::forward<Values>(values)...) + "\n";
    }

    void print_head() {
        std::vector<std::string> parameters;
        std::vector<std::string> declarations;
        for (std::size_t k = 0; k < code_.parameters.size(); ++k) {
            const ir::parameter& given = code_.parameters[k];
            const std::string_view type = stored_type_name(given.type);
            const std::string_view unique = given.unique ? language_.unique : "";
            const std::string pointer = fmt::format("{}{}{}{}*", language_.global, given.written ? "" : "const ",
                                                    given.coherent ? "volatile " : "", type);
            if (given.kind == parameter_kind::number) {
                parameters.push_back(fmt::format("{} p{}", type, k));
            } else if (given.kind == parameter_kind::shared) {
                declarations.push_back(fmt::format("{}{} p{}[{}];", language_.shared, type, k, given.length));
            } else if (language_.separate_offsets) {
                parameters.push_back(fmt::format("{0} {1}buffer{2}, long offset{2}", pointer, unique, k));
                declarations.push_back(
                    fmt::format("{0} p{1} = ({0})(({2}char*)buffer{1} + offset{1});", pointer, k, language_.global));
            } else {
                parameters.push_back(fmt::format("{} {}p{}", pointer, unique, k));
            }
        }
        text_ += fmt::format(fmt::runtime(language_.kernel_head), kernel_.lanes,
                             kernel_.few_groups ? language_.few_groups : "");
        text_ += fmt::format(" {}(\n    {}) {{\n", kernel_.name, fmt::join(parameters, ",\n    "));
        for (const std::string& declaration : declarations) line("{}", declaration);
    }

    [[nodiscard]] bool is_inlined(value_id id) const {
        return !is_variable_[id] && (code_[id].op == opcode::constant || code_[id].op == opcode::parameter);
    }

    [[nodiscard]] std::string name(value_id id) const {
        if (id == no_value) return {};
        return is_inlined(id) ? leaf_expression(code_[id]) : fmt::format("v{}", id);
    }

    [[nodiscard]] std::string leaf_expression(const ir::statement& next) const {
        if (next.op == opcode::constant) return literal(next.type, next.immediate, language_);
        return fmt::format("p{}", next.immediate);
    }

    [[nodiscard]] std::string_view bit_cast_function(const ir::statement& next) const {
        if (ir::size_of(next.type) == 4)
            return ir::is_floating(next.type) ? language_.bits_to_float : language_.float_to_bits;
        return ir::is_floating(next.type) ? language_.bits_to_double : language_.double_to_bits;
    }

    [[nodiscard]] std::string place(const ir::statement& access) const {
        const ir::parameter& array = code_.parameters[access.immediate];
        if (!array.bytewise) return fmt::format("p{}[{}]", access.immediate, name(access.operands[0]));
        return fmt::format("*({}{}{}*)(p{} + {})", language_.global, array.written ? "" : "const ",
                           stored_type_name(access.type), access.immediate, name(access.operands[0]));
    }

    [[nodiscard]] std::string expression(const ir::statement& next) const {
        const std::string a = name(next.operands[0]);
        const std::string b = name(next.operands[1]);
        switch (next.op) {
        case opcode::constant:
        case opcode::parameter: return leaf_expression(next);
        case opcode::load: return place(next);
        case opcode::fetch_add: return fmt::format("{}(p{} + {}, {})", language_.fetch_add, next.immediate, a, b);
        case opcode::bit_cast: return fmt::format("{}({})", bit_cast_function(next), a);
        case opcode::lane: return std::string(language_.lane);
        case opcode::group: return std::string(language_.group);
        case opcode::group_count: return std::string(language_.group_count);
        case opcode::convert:
            return next.type == number_type::boolean ? a + " != 0" : fmt::format("({}){}", type_name(next.type), a);
        default:
            return fmt::format(fmt::runtime(patterns().at(next.op)), a, b, name(next.operands[2]),
                               next.type == number_type::f32 ? language_.float_suffix : "");
        }
    }

    [[nodiscard]] std::string loop_condition(value_id id) const {
        const auto [first, last, step] = code_[id].operands;
        if (is_inlined(step) && code_[step].op == opcode::constant &&
            from_bits<std::int64_t>(code_[step].immediate) > 0)
            return fmt::format("v{} < {}", id, name(last));
        return fmt::format("{2} > 0 ? v{0} < {1} : {2} < 0 && v{0} > {1}", id, name(last), name(step));
    }

    void print_statement(value_id id) {
        const ir::statement& next = code_[id];
        const std::string a = name(next.operands[0]);
        switch (next.op) {
        case opcode::for_each:
            line("for (long v{0} = {1}; {2}; v{0} += {3}) {{", id, a, loop_condition(id), name(next.operands[2]));
            break;
        case opcode::if_true: line("if ({}) {{", a); break;
        case opcode::otherwise: line("else {{"); break;
        case opcode::forever: line("for (;;) {{"); break;
        case opcode::end: --depth_, line("}}"); break;
        case opcode::break_unless: line("if (!{}) break;", a); break;
        case opcode::assign: line("{} = {};", a, name(next.operands[1])); break;
        case opcode::store: line("{} = {};", place(next), name(next.operands[1])); break;
        case opcode::barrier: line("{};", language_.barrier); break;
        case opcode::fence: line("{};", language_.fence); break;
        default:
            if (!is_inlined(id)) line("{} v{} = {};", type_name(next.type), id, expression(next));
        }
        if (ir::opens_body(next.op)) ++depth_;
    }

    const ir::kernel& kernel_;
    const ir::function& code_;
    const dialect& language_;
    ir::per_value<bool> is_variable_;
    std::string text_;
    std::size_t depth_ = 1;
};

} // namespace

std::string print_kernel(const ir::kernel& kernel, const dialect& language) {
    return printer(kernel, language).print();
}

bool uses_type(const ir::function& code, number_type type) {
    return std::ranges::find(code.statements, type, &ir::statement::type) != code.statements.end();
}

} // namespace orime::detail

#include "backends/common/printer.hpp"

#include "backends/common/expressions.hpp"
#include "core/ir/analysis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace orime::detail {
namespace {

class printer {
public:
    printer(const ir::kernel& kernel, const dialect& language)
        : kernel_(kernel), code_(kernel.code), language_(language), values_(code_, language),
          uses_(ir::count_uses(code_)) {}

    std::string print() {
        text_ = language_.preamble;
        if (uses_type(code_, number_type::f64)) text_ += language_.enable_doubles;
        if (uses_long_atomics(code_)) text_ += language_.enable_long_atomics;
        print_file_scope();
        print_head();
        for (value_id id = 0; id < code_.size(); ++id) print_statement(id);
        return text_ + "}\n";
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> pattern, Values&&... values) {
        text_.append(4 * depth_, ' ') += fmt::format(pattern, std::forward<Values>(values)...) + "\n";
    }

    void print_file_scope() {
        std::set<std::string> types;
        for (const ir::statement& next : code_.statements)
            if ((next.op == opcode::load || next.op == opcode::store) && next.detail != 0)
                types.insert(fmt::format("struct __attribute__((aligned({}))) {} {{ {} value; }};\n", next.detail,
                                         expression_printer::aligned_type(next), stored_type_name(next.type)));
        for (const std::string& type : types) text_ += type;
        for (std::size_t k = 0; k < code_.parameters.size(); ++k)
            if (const ir::parameter& own = code_.parameters[k]; own.kind == parameter_kind::table)
                text_ += fmt::format("{}{} {}[{}] = {{{:#x}}};\n", language_.constant, type_name(own.type),
                                     values_.parameter(k), own.length, fmt::join(own.contents, ", "));
    }

    void print_head() {
        std::vector<std::string> parameters;
        std::vector<std::string> declarations;
        for (std::size_t k = 0; k < code_.parameters.size(); ++k) {
            const ir::parameter& given = code_.parameters[k];
            const std::string name = values_.parameter(k);
            const std::string_view type = stored_type_name(given.type);
            const std::string_view no_alias = given.no_alias ? language_.no_alias : "";
            const std::string pointer = fmt::format("{}{}{}{}*", language_.global, given.written ? "" : "const ",
                                                    given.coherent ? "volatile " : "", type);
            if (given.kind == parameter_kind::number) {
                parameters.push_back(fmt::format("{} {}", type, name));
            } else if (given.kind == parameter_kind::shared) {
                declarations.push_back(fmt::format("{}{} {}[{}] __attribute__((aligned({})));", language_.shared, type,
                                                   name, given.length, max_load_bytes));
            } else if (given.kind == parameter_kind::local) {
                declarations.push_back(fmt::format("{} {}[{}];", type, name, given.length));
            } else if (given.kind == parameter_kind::table) {
                continue;
            } else if (language_.separate_offsets) {
                parameters.push_back(fmt::format("{0} {1}{2}_buffer, long {2}_offset", pointer, no_alias, name));
                declarations.push_back(fmt::format("{0} {1} = ({0})(({2}char*){1}_buffer + {1}_offset);", pointer, name,
                                                   language_.global));
            } else {
                parameters.push_back(fmt::format("{} {}{}", pointer, no_alias, name));
            }
        }
        text_ +=
            fmt::format(fmt::runtime(kernel_.resident_groups > 0 ? language_.min_blocks_head : language_.kernel_head),
                        kernel_.lanes, kernel_.resident_groups);
        text_ += fmt::format(" {}(\n    {}) {{\n", kernel_.name, fmt::join(parameters, ",\n    "));
        for (const std::string& declaration : declarations) line("{}", declaration);
    }

    void print_loop(value_id id) {
        const auto [first, last, step] = code_[id].operands;
        const bool rises = values_.is_inlined(step) && code_[step].op == opcode::constant &&
                           from_bits<std::int64_t>(code_[step].immediate) > 0;
        const std::string_view condition = rises ? "v{0} < {1}" : "{2} > 0 ? v{0} < {1} : {2} < 0 && v{0} > {1}";
        if (code_[id].detail == ir::unroll_mark) line("#pragma unroll");
        line("for (long v{0} = {1}; {2}; v{0} += {3}) {{", id, values_.whole(first),
             fmt::format(fmt::runtime(condition), id, values_.operand(last), values_.operand(step)),
             values_.whole(step));
    }

    void print_statement(value_id id) {
        const ir::statement& next = code_[id];
        const auto [a, b, c] = next.operands;
        switch (next.op) {
        case opcode::for_each: print_loop(id); break;
        case opcode::if_true: line("if ({}) {{", values_.whole(a)); break;
        case opcode::otherwise: line("else {{"); break;
        case opcode::forever: line("for (;;) {{"); break;
        case opcode::end:
            --depth_;
            line("}}");
            break;
        case opcode::break_unless: line("if (!{}) break;", values_.operand(a)); break;
        case opcode::assign: line("{} = {};", values_.whole(a), values_.whole(b)); break;
        case opcode::store: line("{} = {};", values_.place(next), values_.whole(b)); break;
        case opcode::barrier: line("{};", language_.barrier); break;
        case opcode::fence: line("{};", language_.fence); break;
        case opcode::atomic:
            for (const std::string& text : values_.atomic(id, uses_[id] > 0)) line("{}", text);
            break;
        default:
            if (next.op == opcode::load && code_.parameters[next.immediate].acquires)
                line("{} v{}; {};", type_name(next.type), id,
                     fmt::format(fmt::runtime(language_.acquiring_load), values_.whole(id), values_.place(next)));
            else if (!values_.is_inlined(id))
                line("{} v{} = {};", type_name(next.type), id, values_.definition(next));
        }
        if (ir::opens_body(next.op)) ++depth_;
    }

    const ir::kernel& kernel_;
    const ir::function& code_;
    const dialect& language_;
    expression_printer values_;
    ir::per_value<int> uses_;
    std::string text_;
    std::size_t depth_ = 1;
};

} // namespace

std::string print_kernel(const ir::kernel& kernel, const dialect& language) {
    return printer(kernel, language).print();
}

bool uses_type(const ir::function& code, number_type type) {
    return std::ranges::find(code.statements, type, &ir::statement::type) != code.statements.end() ||
           std::ranges::find(code.parameters, type, &ir::parameter::type) != code.parameters.end();
}

bool uses_long_atomics(const ir::function& code) {
    return std::ranges::any_of(code.statements, [](const ir::statement& next) {
        return next.op == opcode::atomic && ir::size_of(next.type) == 8;
    });
}

} // namespace orime::detail

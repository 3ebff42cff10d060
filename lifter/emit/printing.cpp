#include "lifter/emit/printing.hpp"

#include "lifter/analysis/unsupported.hpp"
#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

#include <orime/print.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/printf.h>

namespace orime::lifter {
namespace {

using detail::print_style;
using llvm::value;

std::optional<std::string> find_literal(value pointer) {
    std::int64_t offset = 0;
    for (pointer = unmarked(pointer); llvm::opcode_of(pointer) == llvm::opcode::gep;
         pointer = unmarked(llvm::operand(pointer, 0))) {
        if (!llvm::displacement_of(pointer).terms.empty()) return {};
        offset += llvm::displacement_of(pointer).constant;
    }
    if (llvm::GetValueKind(pointer) != llvm::value_kind::global || llvm::IsGlobalConstant(pointer) == 0 ||
        llvm::IsDeclaration(pointer) != 0)
        return {};
    const std::optional<std::vector<std::byte>> bytes = llvm::bytes_of(llvm::GetInitializer(pointer));
    if (!bytes || offset < 0 || offset >= std::ssize(*bytes)) return {};
    const std::string_view text(reinterpret_cast<const char*>(bytes->data()) + offset,
                                bytes->size() - detail::to_bits(offset));
    return std::string(text.substr(0, text.find('\0')));
}

void print(emission& state, print_style style, const std::string& text, const std::vector<value_id>& values = {}) {
    for (const value_id next : values) state.out.emit(op::print_value, state.out.type(next), next);
    state.out.append({.op = op::print, .type = number_type::boolean, .immediate = state.program.formats.size()});
    state.program.formats.push_back({style, text});
}

std::string escaped(const std::string& text) { return boost::replace_all_copy(text, "%", "%%"); }

/// A device sends only numbers to the host, so each string becomes a part of the format.
void lift_printf(emission& state, value call, print_style style, unsigned position) {
    const std::string given = literal_at(state, llvm::operand(call, position++));
    const auto next_argument = [&] {
        if (position == llvm::GetNumArgOperands(call))
            throw refusal(call, "call printf with too few values for its format", "add them");
        return llvm::operand(call, position++);
    };
    std::string format;
    std::vector<value_id> values;
    for (std::size_t at = 0, end = 0; at < given.size(); at = end + 1) {
        end = given[at] == '%' ? std::min(given.find_first_not_of("0123456789+-#. *hlzjt", at + 1), given.size() - 1)
                               : at;
        const std::string conversion = given.substr(at, end + 1 - at);
        const bool is_text = conversion.size() == 1 || conversion == "%%";
        const auto stars = std::ranges::count(conversion, '*');
        if (!is_text && given[end] == 's' && stars == 0) {
            format += escaped(fmt::sprintf(conversion, literal_at(state, next_argument())));
            continue;
        }
        format += conversion;
        for (int k = 0; k <= stars && !is_text; ++k) {
            value argument = next_argument();
            const std::string suitable = k < stars                               ? conversion
                                         : llvm::is_real(llvm::TypeOf(argument)) ? "aAeEfFgG"
                                                                                 : "cdiouxX";
            if (!llvm::is_number(llvm::TypeOf(argument)) || suitable.find(given[end]) == std::string::npos)
                throw refusal(call, fmt::format("print this value with {}", conversion),
                              "print numbers and string literals, each with its own conversion");
            values.push_back(state.out.convert(state.number(argument), type_for(llvm::TypeOf(argument))));
        }
    }
    if (values.size() > detail::max_printed_values)
        throw refusal(call, fmt::format("print more than {} numbers in one call", detail::max_printed_values),
                      "make several calls");
    print(state, style, format, values);
}

print_style style_of_stream(value call) {
    value stream = unmarked(llvm::operand(call, 0));
    value variable = llvm::opcode_of(stream) == llvm::opcode::load ? unmarked(llvm::operand(stream, 0)) : nullptr;
    const bool is_global = variable != nullptr && llvm::GetValueKind(variable) == llvm::value_kind::global;
    if (is_global && llvm::name_of(variable) == "stdout") return print_style::printf;
    if (is_global && llvm::name_of(variable) == "stderr") return print_style::printf_to_stderr;
    throw refusal(call, "write to a file", "name stdout or stderr, or store the values and write them after the loop");
}

std::string failure_text(value call) {
    const source_place where = users_line(call);
    const std::string symbol = llvm::callee_name(call);
    const bool is_of_library = symbol.find("__glibcxx_assert_fail") != std::string::npos;
    const std::optional<std::string> condition = symbol == "__assert_fail" || is_of_library
                                                     ? find_literal(llvm::operand(call, is_of_library ? 3 : 0))
                                                     : std::nullopt;
    return fmt::format("{}:{}: {} in a kernel\n", where.file, where.line,
                       condition ? fmt::format("the assertion `{}` failed", *condition) : "abort was called");
}

} // namespace

std::string literal_at(emission& state, value pointer) {
    if (const std::optional<std::string> text = llvm::is_pointer(pointer) ? find_literal(pointer) : std::nullopt)
        return *text;
    throw refusal(state.current, "print a string that is chosen at run time", "write each literal in its own call");
}

bool lift_print(emission& state, value call) {
    const std::string symbol = llvm::callee_name(call);
    value first = llvm::operand(call, 0);
    if (stops_program(symbol)) {
        print(state, print_style::assertion, failure_text(call));
    } else if (symbol == "printf" || symbol == "__printf_chk") {
        lift_printf(state, call, print_style::printf, symbol == "printf" ? 0 : 1);
    } else if (symbol == "fprintf" || symbol == "__fprintf_chk") {
        lift_printf(state, call, style_of_stream(call), symbol == "fprintf" ? 1 : 2);
    } else if (symbol == "puts") {
        print(state, print_style::printf, escaped(literal_at(state, first)) + "\n");
    } else if (symbol == "putchar") {
        print(state, print_style::printf, "%c", {state.number(first)});
    } else if (symbol == "orime_print") {
        print(state, print_style::format, literal_at(state, first));
    } else if (symbol == "orime_print_value") {
        const auto type = static_cast<number_type>(*llvm::integer_in(first));
        const value_id bits =
            state.out.convert(state.number(llvm::operand(call, 1)), ir::unsigned_type(ir::size_of(type)));
        state.out.emit(op::print_value, type, state.out.reinterpret(bits, type));
    } else {
        return false;
    }
    if (llvm::GetFirstUse(call) != nullptr)
        throw refusal(call, "use the result of printf", "drop it: the host formats the text later");
    return true;
}

} // namespace orime::lifter

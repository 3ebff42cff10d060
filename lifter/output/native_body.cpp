#include "lifter/output/native_body.hpp"

#include "backends/common/expressions.hpp"
#include "core/ir/analysis.hpp"
#include "core/ir/fields.hpp"
#include "lifter/emit/writer.hpp"

#include <fmt/format.h>

namespace orime::lifter {
namespace {

using detail::type_name;

std::string quoted(std::string_view text) {
    std::string made = "\"";
    for (const char next : text)
        made += next >= ' ' && next <= '~' && next != '"' && next != '\\' && next != '?'
                    ? std::string{next}
                    : fmt::format("\\{:03o}", static_cast<unsigned char>(next));
    return made + '"';
}

class native_printer {
public:
    native_printer(const detail::lifted_program& program, const ir::function& code, const native_lanes& lanes)
        : program_(program), code_(code), lanes_(lanes), is_variable_(ir::find_variables(code)) {}

    std::string print() {
        for (value_id id = 0; id < code_.size(); ++id) print_statement(id);
        return std::move(text_);
    }

private:
    /// Each line is marked as the user's, so that a debugger stops there.
    template <class... Values>
    void line(fmt::format_string<Values...> pattern, Values&&... values) {
        const std::string& site = program_.sites[site_];
        if (const std::size_t colon = site.rfind(':'); colon != std::string::npos)
            text_ += fmt::format("#line {} {}\n", site.substr(colon + 1), quoted(site.substr(0, colon)));
        text_ += fmt::format(pattern, std::forward<Values>(values)...) + "\n";
    }

    [[nodiscard]] bool is_per_lane(value_id id) const {
        return code_[id].op == op::copy && code_[id].detail == ir::per_lane_mark;
    }

    [[nodiscard]] std::string value(value_id id) const {
        if (id == no_value) return {};
        const ir::statement& own = code_[id];
        if (is_variable_[id] || (own.op != op::constant && own.op != op::parameter))
            return fmt::format("v{}{}", id, is_per_lane(id) ? "[lane]" : "");
        return definition(own);
    }

    [[nodiscard]] std::string definition(const ir::statement& next) const {
        const std::string_view type = type_name(next.type);
        const auto [a, b, c] = next.operands;
        switch (next.op) {
        case op::constant:
            if (!ir::is_floating(next.type)) return fmt::format("({}){:#x}UL", type, next.immediate);
            return fmt::format("__builtin_bit_cast({}, {:#x}{})", type, next.immediate,
                               next.type == number_type::f64 ? "UL" : "U");
        case op::parameter: return fmt::format("p{}", next.immediate);
        case op::gang_lane: return fmt::format("lane{}", next.immediate);
        case op::convert: return fmt::format("({}){}", type, value(a));
        case op::bit_cast: return fmt::format("__builtin_bit_cast({}, {})", type, value(a));
        case op::load:
            return exists(next).empty() ? place(next) : fmt::format("{} ? {} : 0", exists(next), place(next));
        case op::atomic:
            return fmt::format("native_atomic<atomic_kind({0}), {1}>(({1}&){2}, {3}, {4})", next.detail, type,
                               place(next), value(b), c == no_value ? "0" : value(c));
        case op::device_function:
            return fmt::format(
                "from_bits<{}>(evaluate_on_host(device_function({}), number_type({}), to_bits({}), to_bits({})))", type,
                next.immediate, static_cast<int>(next.type), value(a), b == no_value ? "0" : value(b));
        default:
            return (next.op >= op::sqrt ? "__builtin_" : "") + fmt::format(fmt::runtime(detail::pattern_of(next.op)),
                                                                           value(a), value(b), value(c),
                                                                           next.type == number_type::f32 ? "f" : "");
        }
    }

    [[nodiscard]] std::string packed(const ir::statement& access) const {
        const ir::statement& field = code_[access.operands[0]];
        if (field.operands[2] == no_value) return packed_name(access.immediate, field.immediate);
        return fmt::format("p{}.packed({})", access.immediate, value(field.operands[2]));
    }

    /// Returns the condition under which a layout has room for a byte that may be padding, and else nothing.
    [[nodiscard]] std::string exists(const ir::statement& access) const {
        return code_[access.operands[0]].op == op::field && ir::size_of(access.type) == 1 ? packed(access) + " >= 0"
                                                                                          : "";
    }

    /// Returns whether a statement's first operand still has the value from which it was computed.
    [[nodiscard]] bool is_current(value_id id) const {
        return !is_variable_[id] && !is_variable_[code_[id].operands[0]];
    }

    [[nodiscard]] bool is_distance(std::uint64_t parameter) const {
        return std::ranges::any_of(program_.captures, [&](const detail::capture& own) {
            return own.kind == detail::capture_kind::pointer && own.distance_parameter() == parameter;
        });
    }

    [[nodiscard]] std::string place(const ir::statement& access) const {
        const ir::statement& field = code_[access.operands[0]];
        // The compiler would add a raw pointer's distance from the start of its range anew at each access.
        if (field.op == op::add && is_current(access.operands[0]) && code_[field.operands[1]].op == op::parameter &&
            is_distance(code_[field.operands[1]].immediate))
            return fmt::format("(p{} + {})[{}]", access.immediate, value(field.operands[1]), value(field.operands[0]));
        if (field.op != op::field) return fmt::format("p{}[{}]", access.immediate, value(access.operands[0]));
        std::vector<std::string> indices;
        for (const value_id subscript : ir::subscripts_of(code_, field))
            indices.push_back(value(code_[subscript].operands[1]));
        return fmt::format(
            "p{}.template at<{}>({{{}}}, {}, {})", access.immediate, type_name(access.type), fmt::join(indices, ", "),
            field.operands[2] == no_value ? std::to_string(field.immediate) : value(field.operands[2]), packed(access));
    }

    [[nodiscard]] std::string gang_extent(std::size_t dimension) const {
        return dimension < lanes_.extents.size() ? lanes_.extents[dimension] : "1";
    }

    /// Opens the loop over the lanes of the current team, or for `each_worker` over its rows. Unrolling a loop of known
    /// length would keep it from being vectorised, and take minutes.
    void open_lanes(op opener) {
        const auto open = [&](std::size_t dimension, bool is_vector) {
            line("_Pragma(\"clang loop unroll(disable){1}\") for (long lane{0} = 0; lane{0} < {2}; ++lane{0})",
                 dimension, is_vector ? " vectorize(assume_safety)" : "", gang_extent(dimension));
        };
        for (std::size_t d = 2; d > 0 && opener != op::each_worker_lane; --d) open(d, false);
        if (opener == op::each_worker) return line("{{");
        open(0, lanes_.are_vectorised);
        line("{{ const long lane = (lane2 * {} + lane1) * {} + lane0;", gang_extent(1), gang_extent(0));
    }

    void print_opener(value_id id) {
        const auto [first, last, step] = code_[id].operands;
        if (code_[id].op == op::for_each) {
            const bool rises =
                code_[step].op == op::constant && detail::from_bits<std::int64_t>(code_[step].immediate) > 0;
            line("for (long v{} = {}; {}; v{} += {}) {{", id, value(first),
                 fmt::format(fmt::runtime(rises ? "v{0} < {1}" : "{2} > 0 ? v{0} < {1} : v{0} > {1}"), id, value(last),
                             value(step)),
                 id, value(step));
        } else if (ir::spreads_lanes(code_[id].op)) {
            open_lanes(code_[id].op);
        } else {
            line("{} {{", code_[id].op == op::if_true   ? fmt::format("if ({})", value(first))
                          : code_[id].op == op::forever ? "for (;;)"
                                                        : "else");
        }
        open_.push_back(code_[id].op);
    }

    [[nodiscard]] bool is_inside(op opener) const { return std::ranges::find(open_, opener) != open_.end(); }

    /// Outside `each`, a per_lane value is set for the whole team.
    void print_assignment(value_id target, value_id source) {
        const bool is_for_all = is_per_lane(target) && !is_inside(op::each_lane) && !is_inside(op::each_worker_lane);
        if (is_for_all) open_lanes(is_inside(op::each_worker) ? op::each_worker_lane : op::each_lane);
        line("{} = {};{}", value(target), value(source), is_for_all ? " }" : "");
    }

    void print_array(std::uint64_t which) {
        const ir::parameter& own = code_.parameters[which];
        if (own.kind == parameter_kind::table)
            line("static constexpr {} p{}[] = {{{:#x}}};", type_name(own.type), which, fmt::join(own.contents, ", "));
        else
            line("{}{} p{}[{}];", own.kind == parameter_kind::shared ? "alignas(64) " : "", type_name(own.type), which,
                 own.length == 0 ? lanes_.most : own.length);
    }

    void print_call(const detail::print_format& format) {
        std::string types;
        std::string bits;
        for (const value_id next : printed_) {
            types += fmt::format("number_type({}), ", static_cast<int>(code_[next].type));
            bits += fmt::format("to_bits({}), ", value(next));
        }
        line("{{ const number_type types[] = {{{}{{}}}}; const std::uint64_t bits[] = {{{}0}}; "
             "print_lifted(print_style({}), {}, {}, types, bits); }}",
             types, bits, static_cast<int>(format.style), quoted(format.text), printed_.size());
        printed_.clear();
    }

    void print_result(value_id part) {
        results_.push_back(value(part));
        if (results_.size() == program_.result_fields.size())
            line("{}result{{{}}});", open_.empty() ? "return (" : "deliver(lane0, ", fmt::join(results_, ", "));
    }

    void print_statement(value_id id) {
        const ir::statement& next = code_[id];
        const auto [a, b, c] = next.operands;
        if (next.site != 0) site_ = next.site;
        if (ir::opens_body(next.op)) return print_opener(id);
        switch (next.op) {
        case op::subscript:
        case op::field: break;
        case op::end:
            line("}}");
            open_.pop_back();
            break;
        case op::break_unless: line("if (!{}) break;", value(a)); break;
        case op::assign: print_assignment(a, b); break;
        case op::store:
            line("if ({}) {} = {};", exists(next).empty() ? "true" : exists(next), place(next), value(b));
            break;
        case op::result: print_result(a); break;
        case op::declare: print_array(next.immediate); break;
        case op::print_value: printed_.push_back(a); break;
        case op::print: print_call(program_.formats[next.immediate]); break;
        default:
            if (is_per_lane(id)) {
                line("alignas(64) {} v{}[{}];", type_name(next.type), id, lanes_.most);
                if (a != no_value) print_assignment(id, a);
            } else if (is_variable_[id] || (next.op != op::constant && next.op != op::parameter)) {
                line("{} v{} = {};", type_name(next.type), id, definition(next));
            }
        }
    }

    const detail::lifted_program& program_;
    const ir::function& code_;
    const native_lanes& lanes_;
    ir::per_value<bool> is_variable_;
    std::vector<op> open_;
    std::vector<value_id> printed_;
    std::vector<std::string> results_;
    std::uint32_t site_ = 0;
    std::string text_;
};

} // namespace

std::string packed_name(std::uint64_t array, std::uint64_t declared) {
    return fmt::format("packed{}_{}", array, declared);
}

std::string print_native_body(const detail::lifted_program& program, const ir::function& code,
                              const native_lanes& lanes) {
    return native_printer(program, code, lanes).print();
}

} // namespace orime::lifter

#include "lifter/emit/elementary.hpp"

#include "core/ir/analysis.hpp"
#include "core/ir/builder.hpp"
#include "core/ir/passes.hpp"

#include <orime/elementary.hpp>

namespace orime::lifter {
namespace {

const std::map<std::string, op> exact_functions{{"sqrt", op::sqrt},        {"fma", op::fma},   {"fabs", op::abs},
                                                {"floor", op::floor},      {"ceil", op::ceil}, {"trunc", op::trunc},
                                                {"round", op::round},      {"rint", op::rint}, {"nearbyint", op::rint},
                                                {"copysign", op::copysign}};

template <class T>
ir::function trace_function(const std::string& name) {
    using real = detail::kernel_value<T>;
#define ORIME_OF_ONE(function) {#function, [](const real& x, const real&) -> real { return orime::function(x); }}
#define ORIME_OF_TWO(function) {#function, [](const real& x, const real& y) -> real { return orime::function(x, y); }}
    static const std::map<std::string, real (*)(const real&, const real&)> functions{
        ORIME_OF_ONE(exp),   ORIME_OF_ONE(exp2),  ORIME_OF_ONE(expm1), ORIME_OF_ONE(log),  ORIME_OF_ONE(log2),
        ORIME_OF_ONE(log10), ORIME_OF_ONE(log1p), ORIME_OF_ONE(sin),   ORIME_OF_ONE(cos),  ORIME_OF_ONE(tan),
        ORIME_OF_ONE(asin),  ORIME_OF_ONE(acos),  ORIME_OF_ONE(atan),  ORIME_OF_ONE(sinh), ORIME_OF_ONE(cosh),
        ORIME_OF_ONE(tanh),  ORIME_OF_ONE(erf),   ORIME_OF_ONE(erfc),  ORIME_OF_ONE(cbrt), ORIME_OF_TWO(pow),
        ORIME_OF_TWO(atan2), ORIME_OF_TWO(hypot), ORIME_OF_TWO(fmod)};
#undef ORIME_OF_ONE
#undef ORIME_OF_TWO
    ir::builder recorder;
    const real x(detail::defined_by{detail::trace::parameter(parameter_kind::number, detail::type_of<T>)});
    const real y(detail::defined_by{detail::trace::parameter(parameter_kind::number, detail::type_of<T>)});
    detail::trace::emit(op::result, detail::type_of<T>, functions.at(name)(x, y).id());
    return ir::tidy(recorder.finish());
}

value_id splice(writer& out, const ir::function& code, std::span<const value_id> operands) {
    const ir::per_value<bool> is_assigned = ir::find_variables(code);
    ir::per_value<value_id> new_id(code);
    for (value_id id = 0; id + 1 < code.size(); ++id) {
        ir::statement next = code[id];
        ir::rename_operands(next, new_id);
        next.detail = 0;
        const value_id made = next.op == op::parameter  ? operands[next.immediate]
                              : next.op == op::constant ? out.constant(next.type, next.immediate)
                                                        : out.append(next);
        new_id[id] = is_assigned[id] ? out.variable(next.type) : made;
        if (is_assigned[id]) out.assign(new_id[id], made);
    }
    return new_id[code.statements.back().operands[0]];
}

} // namespace

value_id lift_math(writer& out, const std::string& name, std::span<const value_id> operands) {
    const number_type type = out.type(operands[0]);
    const auto operand = [&](std::size_t k) { return k < operands.size() ? operands[k] : no_value; };
    if (exact_functions.contains(name))
        return out.emit(exact_functions.at(name), type, operand(0), operand(1), operand(2));
    if (name == "fmuladd") return out.apply(op::add, out.apply(op::multiply, operand(0), operand(1)), operand(2));
    // Compilers make a product of this, and programs count on it for their speed.
    const std::uint64_t two = type == number_type::f64 ? detail::to_bits(2.0) : detail::to_bits(2.0F);
    if (name == "pow" && operand(1) == out.constant(type, two)) return out.apply(op::multiply, operand(0), operand(0));
    return splice(out, type == number_type::f64 ? trace_function<double>(name) : trace_function<float>(name), operands);
}

} // namespace orime::lifter

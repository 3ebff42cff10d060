// Collects the statements of one function. It does not mind scopes: finish_function puts each value where it belongs.
#pragma once

#include "core/ir/function.hpp"

#include <map>
#include <optional>

namespace orime::lifter {

namespace ir = detail::ir;
using detail::no_value;
using detail::number_type;
using detail::parameter_kind;
using detail::value_id;
using op = detail::opcode;

class writer {
public:
    [[nodiscard]] const ir::function& code() const { return code_; }
    [[nodiscard]] number_type type(value_id id) const { return code_[id].type; }
    [[nodiscard]] int depth() const { return depth_; }
    void set_site(std::uint32_t site) { site_ = site; }

    value_id append(ir::statement next);
    value_id emit(op code, number_type type, value_id a = no_value, value_id b = no_value, value_id c = no_value) {
        return append({code, type, {a, b, c}});
    }
    std::size_t declare(const ir::parameter& added);
    value_id parameter(std::size_t which) { return leaf(op::parameter, code_.parameters[which].type, which); }
    value_id constant(number_type type, std::uint64_t bits);
    value_id index(std::int64_t number) { return constant(number_type::i64, detail::to_bits(number)); }

    /// It starts as zero, in the innermost body that holds all of its uses.
    value_id variable(number_type type, std::uint8_t mark = 0) {
        return append({.op = op::copy, .type = type, .detail = mark});
    }
    void assign(value_id target, value_id source) {
        emit(op::assign, type(target), target, convert(source, type(target)));
    }

    value_id convert(value_id given, number_type to);
    /// Keeps the bits of a number, which has the size of `to` unless both are integers.
    value_id reinterpret(value_id given, number_type to);
    /// These convert `b` to the type of `a`.
    value_id apply(op code, value_id a, value_id b) { return emit(code, type(a), a, convert(b, type(a))); }
    value_id compare(op code, value_id a, value_id b) {
        return emit(code, number_type::boolean, a, convert(b, type(a)));
    }
    value_id select(value_id condition, value_id a, value_id b);
    value_id negation(value_id condition) { return emit(op::logical_not, number_type::boolean, condition); }

    /// In these three, an index may be no_value, which stands for zero.
    value_id sum(value_id a, value_id b);
    value_id moved(value_id given, std::int64_t distance) {
        return distance == 0 ? given : sum(given, index(distance));
    }
    value_id scaled(value_id given, std::int64_t factor);
    value_id or_zero(value_id given) { return given == no_value ? index(0) : given; }

    value_id open(op code, value_id a = no_value, value_id b = no_value, value_id c = no_value);
    void close();

private:
    value_id leaf(op code, number_type type, std::uint64_t immediate);

    ir::function code_;
    std::map<std::tuple<op, number_type, std::uint64_t>, value_id> leaves_;
    std::uint32_t site_ = 0;
    int depth_ = 0;
};

inline bool is_variable(const ir::statement& next) { return next.op == op::copy && next.operands[0] == no_value; }

} // namespace orime::lifter

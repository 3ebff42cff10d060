#include "backends/common/capabilities.hpp"

#include "backends/common/printer.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {

std::string_view float_capabilities::missing() const {
    if (!denormals) return "denormals";
    if (!infinities_and_nan) return "infinities and NaN";
    return rounding_to_nearest ? "" : "rounding to nearest after each operation";
}

bool computes_in(const ir::function& code, number_type type) {
    constexpr std::array moves{opcode::constant, opcode::parameter, opcode::copy,   opcode::assign,
                               opcode::load,     opcode::store,     opcode::select, opcode::bit_cast};
    const auto has_type = [&](value_id id) { return id != no_value && code[id].type == type; };
    return std::ranges::any_of(code.statements, [&](const ir::statement& next) {
        return std::ranges::find(moves, next.op) == moves.end() &&
               (next.type == type || std::ranges::any_of(next.operands, has_type));
    });
}

void refuse_kernel(const ir::kernel& kernel, std::string_view need, std::string_view device, std::string_view remark) {
    throw device_error(fmt::format("the kernel {} needs {}, which {} lacks{}", kernel.name, need, device, remark));
}

void require_types(const ir::kernel& kernel, const optional_types& offered, std::string_view device) {
    if (!offered.long_integers) refuse_kernel(kernel, "64-bit integers", device, "; every loop's index is one");
    if (!offered.doubles && uses_type(kernel.code, number_type::f64))
        refuse_kernel(kernel, "doubles", device, "; use float or orime::double_float, and write literals as 0.5f");
    if (!offered.long_atomics && uses_long_atomics(kernel.code)) refuse_kernel(kernel, "64-bit atomics", device, "");
}

} // namespace orime::detail

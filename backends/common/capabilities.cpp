#include "backends/common/capabilities.hpp"

#include "backends/common/printer.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

/// Returns the first capability that the code needs in this type and the device lacks, or an empty string.
std::string_view missing_for(number_type type, const ir::function& code, const float_capabilities& offered) {
    if (!uses_type(code, type)) return {};
    if (!offered.denormals) return "denormals";
    if (!offered.infinities_and_nan) return "infinities and NaN";
    if (!offered.rounding_to_nearest) return "rounding to nearest";
    if (!offered.fused_multiply_add && computes(code, opcode::fma, type)) return "a fused multiply-add";
    if (!offered.exact_divide_and_sqrt && computes(code, opcode::divide, type)) return "correctly rounded division";
    if (!offered.exact_divide_and_sqrt && computes(code, opcode::sqrt, type)) return "correctly rounded square roots";
    return {};
}

} // namespace

std::string limitation_of(const capabilities& offered) {
    if (!offered.long_integers) return "it lacks 64-bit integers";
    ir::function ordinary;
    for (const opcode op : {opcode::fma, opcode::divide, opcode::sqrt})
        ordinary.statements.push_back({op, number_type::f32});
    const std::string_view need = missing_for(number_type::f32, ordinary, offered.floats);
    return need.empty() ? "" : fmt::format("it lacks {} in float", need);
}

bool computes(const ir::function& code, opcode op, number_type type) {
    return std::ranges::any_of(code.statements,
                               [&](const ir::statement& next) { return next.op == op && next.type == type; });
}

void require_capabilities(const ir::kernel& kernel, const capabilities& offered, std::string_view device) {
    const auto refuse = [&](std::string_view need, std::string_view remark) {
        throw device_error(fmt::format("the kernel {} needs {}, which {} lacks{}", kernel.name, need, device, remark));
    };
    if (!offered.long_integers) refuse("64-bit integers", "; every loop's index is one");
    if (!offered.has_doubles && uses_type(kernel.code, number_type::f64))
        refuse("doubles", "; use float or orime::double_float, and write literals as 0.5f");
    if (!offered.long_atomics && uses_long_atomics(kernel.code)) refuse("64-bit atomics", "");

    constexpr std::string_view other_bits = ", so its bits would differ from those of other devices";
    if (const std::string_view need = missing_for(number_type::f32, kernel.code, offered.floats); !need.empty())
        refuse(fmt::format("{} in float", need), other_bits);
    if (const std::string_view need = missing_for(number_type::f64, kernel.code, offered.doubles); !need.empty())
        refuse(fmt::format("{} in double", need), other_bits);
}

} // namespace orime::detail

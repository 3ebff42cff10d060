// No compiler tells a program what it did. So on x86-64 the machine code is searched for the kernel's own arithmetic
// in wide instructions. For a kernel without any, and on other processors, the known obstacles decide.
#include "core/runtime/cpu/vectorisation.hpp"

#include "core/support/machine_code.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Counts the floating-point products, quotients and roots of what was loaded. The compiler may hoist the others.
int count_products(const ir::function& code) {
    ir::per_value<bool> is_loaded(code);
    int count = 0;
    for (value_id id = 0; id < code.size(); ++id) {
        const ir::statement& next = code[id];
        const auto loaded = [&](value_id operand) { return operand != no_value && is_loaded[operand]; };
        is_loaded[id] = next.op == opcode::load || std::ranges::any_of(next.operands, loaded);
        if (next.op == opcode::assign && is_loaded[id]) is_loaded[next.operands[0]] = true;
        // A product with a constant may become a sum.
        const auto is_constant = [&](value_id operand) {
            return operand != no_value && code[operand].op == opcode::constant;
        };
        const bool is_product = next.op == opcode::divide || next.op == opcode::sqrt || next.op == opcode::fma ||
                                (next.op == opcode::multiply && std::ranges::none_of(next.operands, is_constant));
        count += is_product && is_loaded[id] && ir::is_floating(next.type) ? 1 : 0;
    }
    return count;
}

/// Counts the packed products, quotients, roots and fmas of 256 or 512 bits. Any byte is taken as the possible start of
/// a VEX or EVEX prefix, which gives a false match about once in 50 KB.
int count_wide_products(std::span<const std::uint8_t> code) {
    int count = 0;
    for (; code.size() > 4; code = code.subspan(1)) {
        const std::size_t length = code[0] == 0xc5 ? 2 : code[0] == 0xc4 ? 3 : code[0] == 0x62 ? 4 : 0;
        if (length == 0) continue;
        const unsigned map = length == 2 ? 1 : code[1] & (length == 3 ? 0x1fU : 0x0fU);
        const unsigned prefix = code[length == 2 ? 1 : 2] & 3U;
        const bool is_wide = length == 4 ? (code[2] & 4) != 0 && (code[3] & 0x60) != 0 : (code[length - 1] & 4) != 0;
        const std::uint8_t operation = code[length];
        const bool is_product = map == 1 && prefix < 2 && (operation == 0x51 || operation == 0x59 || operation == 0x5e);
        const bool is_fma = map == 2 && prefix == 1 && operation >= 0x98 && operation < 0xc0 && (operation & 9) == 8;
        count += is_wide && (is_product || is_fma) ? 1 : 0;
    }
    return count;
}

std::string_view find_obstacle(const traced_kernel& kernel) {
    const ir::function& body = kernel.body();
    if (kernel.prints()) return "it prints or asserts";
    if (body.contains(opcode::device_function)) return "it calls a function of orime::fast";
    if (body.contains(parameter_kind::local)) return "it has a local array, which the compiler may keep in memory";
    if (body.contains(opcode::for_each) || body.contains(opcode::forever))
        return "it has a loop of its own, so the compiler can vectorise that loop at most";
    const auto divides = [&](const ir::statement& next) {
        return (next.op == opcode::divide || next.op == opcode::remainder) && !ir::is_floating(next.type) &&
               body[next.operands[1]].op != opcode::constant;
    };
    if (std::ranges::any_of(body.statements, divides)) return "it divides integers, which no vector instruction does";
    return {};
}

} // namespace

std::string_view why_compiled_as_scalar(const traced_kernel& kernel, native_function function) {
    const std::string_view obstacle = find_obstacle(kernel);
#if defined(__x86_64__)
    const int products = count_products(kernel.body());
    const std::span<const std::uint8_t> code = function_around(reinterpret_cast<const void*>(function));
    if (products == 0 || code.empty()) return obstacle;
    // The compiler may have merged equal products.
    if (4 * count_wide_products(code) >= products) return {};
    if (obstacle.empty())
        return "the compiler did not vectorise it; optimisation may be off, it may call a function that was not "
               "inlined, or it may gather or scatter";
#endif
    return obstacle;
}

} // namespace orime::detail

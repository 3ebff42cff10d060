#include "lifter/output/host_code.hpp"

#include <fmt/format.h>

namespace orime::lifter {
namespace {

void define(const host_values& values, host_id id, std::set<host_id>& defined, std::string& text) {
    if (!defined.insert(id).second) return;
    std::array<std::string, 3> names;
    for (std::size_t k = 0; const host_id operand : values[id].operands) {
        define(values, operand, defined, text);
        names[k++] = fmt::format("h{}", operand);
    }
    text += fmt::format("        const std::uint64_t h{} = {};\n", id,
                        fmt::format(fmt::runtime(values[id].pattern), names[0], names[1], names[2]));
}

} // namespace

std::string placeholder_name(std::size_t kernel, std::size_t global) {
    return fmt::format("orime_global_{}_{}", kernel, global);
}

std::string print_host_code(const lifted& kernel, std::size_t number) {
    std::string text;
    for (std::size_t k = 0; k < kernel.values.globals().size(); ++k)
        text += fmt::format("extern char global{}[] asm(\"{}\");\n", k, placeholder_name(number, k));
    for (std::size_t k = 0; k < kernel.host.layouts.size(); ++k)
        if (kernel.host.layouts[k].kind == detail::fixed_layout::other)
            text += fmt::format(
                "long offset{}(const void*, const void*, const void*, const void*) noexcept asm(\"{}_offset\");\n",
                kernel.program.captures[k].parameter, placeholder_name(number, k));
    text += "static void read_host(const void* closure, std::uint64_t* slots) noexcept {\n    const bool g0 = true;\n";

    // Each guard computes the conditions of those below it, and then its slots.
    std::map<std::size_t, std::map<std::string, host_id>> results;
    for (std::size_t k = 0; k < kernel.host.slots.size(); ++k) {
        const slot& own = kernel.host.slots[k];
        text += fmt::format("    slots[{}] = 0;\n", k);
        for (std::size_t next : own.guards.contains(0) ? std::set<std::size_t>{0} : own.guards) {
            results[next][fmt::format("slots[{}]", k)] = own.value;
            for (; next != 0; next = kernel.host.guards[next].parent)
                results[kernel.host.guards[next].parent][fmt::format("g{}", next)] = kernel.host.guards[next].condition;
        }
    }
    for (const auto& [next, unused] : results)
        if (next != 0) text += fmt::format("    bool g{} = false;\n", next);
    for (const auto& [next, wanted] : results) {
        text += fmt::format("    if (g{}) {{\n", next);
        std::set<host_id> defined;
        for (const auto& [name, id] : wanted) {
            define(kernel.values, id, defined, text);
            text += fmt::format("        {} = h{};\n", name, id);
        }
        text += "    }\n";
    }
    return text + "}\n";
}

} // namespace orime::lifter

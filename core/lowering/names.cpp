#include "core/lowering/names.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

std::string name_in_header(int arg) {
    constexpr std::array<std::string_view, 4> whole{"items", "leaf_length", "leaves", "skipped"};
    constexpr std::array<std::string_view, 3> each{"first", "step", "count"};
    const auto k = static_cast<std::size_t>(arg);
    return k < whole.size() ? std::string(whole[k])
                            : fmt::format("{}{}", each[(k - whole.size()) % 3], (k - whole.size()) / 3);
}

std::vector<std::string> names_of_operands(const traced_kernel& kernel) {
    const std::vector<ir::parameter>& operands = kernel.operands();
    std::vector<std::string> names;
    int numbers = 0;
    while (names.size() < static_cast<std::size_t>(kernel.argument_count())) {
        const ir::parameter& given = operands[names.size()];
        if (given.kind != parameter_kind::array) {
            names.push_back(fmt::format("{}{}", given.kind == parameter_kind::number ? "number" : "scalar",
                                        ++numbers - kernel.code().gang_rank));
            continue;
        }
        const std::string array = fmt::format("array{}", array_ordinal(kernel, names.size()));
        names.push_back(array);
        if (given.element != nullptr)
            names.insert(names.end(), {array + "_layout", array + "_first", array + "_whole"});
        for (int d = 0; d < given.rank; ++d) names.push_back(fmt::format("{}_extent{}", array, d));
    }
    const auto name_parts = [&](std::string_view group) {
        for (int k = 0; k < kernel.result_count(); ++k) names.push_back(fmt::format("{}{}", group, k));
    };
    if (kernel.is_reduction()) name_parts("identity");
    name_parts("result");
    if (kernel.is_reduction()) name_parts("partials");
    return names;
}

} // namespace

int array_ordinal(const traced_kernel& kernel, std::size_t operand) {
    return static_cast<int>(std::ranges::count(std::span(kernel.operands()).first(operand + 1), parameter_kind::array,
                                               &ir::parameter::kind));
}

std::string name_of_array(const traced_kernel& kernel, std::size_t operand) {
    const std::string& variable = kernel.operands()[operand].variable;
    if (kernel.code().lifted != nullptr && kernel.is_scan() && operand == kernel.scan_output()) return "the output";
    return variable.empty() ? fmt::format("array {}", array_ordinal(kernel, operand)) : fmt::format("\"{}\"", variable);
}

std::string name_of_arg(const kernel_key& key, int arg) {
    std::size_t k = 0;
    int own = arg;
    while (k < key.kernels.size() && own >= arg_count(*key.kernels[k])) own -= arg_count(*key.kernels[k++]);
    if (k < key.kernels.size()) {
        const std::string prefix = k == 0 ? "" : fmt::format("step{}_", k + 1);
        const int in_header = header::size(key.kernels[k]->rank());
        if (own < in_header) return prefix + name_in_header(own);
        const std::vector<std::string> names = names_of_operands(*key.kernels[k]);
        if (const auto operand = static_cast<std::size_t>(own - in_header); operand < names.size())
            return prefix + names[operand];
    }
    return fmt::format("slot{}", arg);
}

} // namespace orime::detail

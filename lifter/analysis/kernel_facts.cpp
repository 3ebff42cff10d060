#include "lifter/analysis/kernel_facts.hpp"

#include "lifter/analysis/unsupported.hpp"
#include "lifter/llvm/values.hpp"

#include <sstream>

namespace orime::lifter {
namespace {

llvm::value checked(llvm::value function) {
    refuse_unsupported(function);
    return function;
}

/// The C interface shows this flag only from LLVM 18 on. In the text, an instruction's first line is indented by two.
std::unordered_set<llvm::value> find_nsw(llvm::value function) {
    std::unordered_set<llvm::value> found;
    const std::vector<llvm::value> all = llvm::instructions_in(function);
    auto next = all.begin();
    std::istringstream text(llvm::text_of(function));
    for (std::string line; std::getline(text, line) && next != all.end();) {
        if (line.find_first_not_of(' ') != 2 || line[2] == ']') continue;
        if (line.find(" nsw ") != std::string::npos) found.insert(*next);
        ++next;
    }
    return found;
}

} // namespace

kernel_facts::kernel_facts(llvm::value flattened, bool combines, const kernel_entry& kernel,
                           const variable_names& names)
    : function(checked(flattened)), is_combine(combines), entry(kernel), flow(function),
      host(is_combine ? nullptr : llvm::GetParam(function, 0)),
      pointers(function, is_combine, entry, flow, host, names), shapes(find_shapes(flow, pointers, is_combine)),
      without_signed_overflow(find_nsw(function)) {}

bool kernel_facts::is_read_on_host(llvm::value pointer) {
    return std::ranges::all_of(pointers.targets_of(pointer), [&](const target& one) {
        return one.root == 0 || shapes[one.root].how == holding::host_numbers;
    });
}

bool kernel_facts::loads_only_host_numbers(llvm::value given) {
    if (!llvm::is_instruction(given)) return true;
    if (const auto known = is_of_host_numbers_.find(given); known != is_of_host_numbers_.end()) return known->second;
    const bool loads_number = llvm::opcode_of(given) == llvm::opcode::load && !llvm::is_pointer(given);
    const bool holds = (!loads_number || is_read_on_host(llvm::operand(given, 0))) &&
                       std::ranges::all_of(llvm::operands_of(given), [&](llvm::value next) {
                           return !host.of(next) || loads_only_host_numbers(next);
                       });
    return is_of_host_numbers_[given] = holds;
}

std::optional<host_id> kernel_facts::uniform_value(llvm::value given) {
    const std::optional<host_id> found = host.of(given);
    return found && loads_only_host_numbers(given) ? found : std::nullopt;
}

} // namespace orime::lifter

#include "lifter/prepare/entries.hpp"

#include "lifter/llvm/values.hpp"

#include <algorithm>

namespace orime::lifter {

std::vector<kernel_entry> find_entries(llvm::module host) {
    std::vector<kernel_entry> found;
    llvm::value marker = llvm::GetNamedFunction(host, "orime_lifted_kernel");
    if (marker == nullptr) return found;
    for (llvm::value call : llvm::users_of(marker)) {
        const auto function = [&](unsigned k) { return llvm::name_of(llvm::without_casts(llvm::operand(call, k))); };
        const auto number = [&](unsigned k) {
            return static_cast<int>(llvm::ConstIntGetZExtValue(llvm::operand(call, k)));
        };
        found.push_back({call,
                         function(0),
                         function(1),
                         llvm::witnessed_by(llvm::operand(call, 2)),
                         llvm::witnessed_by(llvm::operand(call, 3)),
                         kernel_role{number(4)},
                         number(5) != 0,
                         number(6),
                         static_cast<unsigned>(number(7)),
                         {number(8), number(9), number(10)}});
    }
    std::ranges::reverse(found); // LLVM lists the latest use first.
    return found;
}

} // namespace orime::lifter

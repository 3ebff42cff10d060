#include "lifter/output/linking.hpp"

#include "lifter/llvm/values.hpp"
#include "lifter/output/generated_file.hpp"
#include "lifter/output/host_code.hpp"

namespace orime::lifter {

void link_kernels(llvm::module host, llvm::module generated, std::span<const kernel_entry> entries,
                  std::span<const lifted> kernels) {
    llvm::link_into(host, generated);
    for (std::size_t k = 0; k < kernels.size(); ++k) {
        const llvm::value made = llvm::GetNamedGlobal(host, kernel_symbol(k).c_str());
        llvm::SetLinkage(made, llvm::linkage::internal);
        llvm::replace_pointer(entries[k].call, made);
        llvm::InstructionEraseFromParent(entries[k].call);

        // A name could not have reached a static variable. One that the host lacks belongs to another file.
        const std::vector<llvm::value>& globals = kernels[k].values.globals();
        for (std::size_t g = 0; g < globals.size(); ++g) {
            const llvm::value placeholder = llvm::GetNamedGlobal(host, placeholder_name(k, g).c_str());
            if (placeholder == nullptr) continue;
            const std::string name = llvm::name_of(globals[g]);
            if (const llvm::value own = llvm::GetNamedGlobal(host, name.c_str()))
                llvm::replace_pointer(placeholder, own);
            else
                llvm::set_name(placeholder, name);
        }
    }
}

} // namespace orime::lifter

#include "lifter/output/linking.hpp"

#include "lifter/llvm/values.hpp"
#include "lifter/output/generated_file.hpp"
#include "lifter/output/host_code.hpp"

namespace orime::lifter {

void look_up_foreign_layouts(llvm::module host, lifted& kernel) {
    for (std::size_t k = 0; k < kernel.host.layouts.size(); ++k) {
        native_layout& layout = kernel.host.layouts[k];
        if (layout.kind != detail::fixed_layout::other ||
            llvm::GetNamedFunction(host, layout.function.c_str()) != nullptr)
            continue;
        layout.kind = detail::fixed_layout::none;
        kernel.program.body.parameters[kernel.program.captures[k].parameter].has_dynamic_layout = true;
    }
}

void link_kernels(llvm::module host, llvm::module generated, std::span<const kernel_entry> entries,
                  std::span<const lifted> kernels) {
    llvm::link_into(host, generated);
    for (std::size_t k = 0; k < kernels.size(); ++k) {
        llvm::value made = llvm::GetNamedGlobal(host, kernel_symbol(k).c_str());
        llvm::SetLinkage(made, llvm::linkage::internal);
        llvm::replace_pointer(entries[k].call, made);
        llvm::InstructionEraseFromParent(entries[k].call);

        for (std::size_t c = 0; c < kernels[k].host.layouts.size(); ++c) {
            llvm::value placeholder = llvm::GetNamedFunction(host, (placeholder_name(k, c) + "_offset").c_str());
            const std::string& name = kernels[k].host.layouts[c].function;
            if (placeholder == nullptr) continue;
            llvm::replace_pointer(placeholder, llvm::GetNamedFunction(host, name.c_str()));
        }

        // A name could not have reached a static variable. One that the host lacks belongs to another file.
        const std::vector<llvm::value>& globals = kernels[k].values.globals();
        for (std::size_t g = 0; g < globals.size(); ++g) {
            llvm::value placeholder = llvm::GetNamedGlobal(host, placeholder_name(k, g).c_str());
            if (placeholder == nullptr) continue;
            const std::string name = llvm::name_of(globals[g]);
            if (llvm::value own = llvm::GetNamedGlobal(host, name.c_str()))
                llvm::replace_pointer(placeholder, own);
            else
                llvm::set_name(placeholder, name);
        }
    }
}

} // namespace orime::lifter

#include "lifter/llvm/api.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

namespace orime::lifter::llvm {

void load(const std::string& library) {
    void* loaded = dlopen(library.c_str(), RTLD_LAZY);
    if (loaded == nullptr) throw std::runtime_error(fmt::format("could not load LLVM: {}", dlerror()));
    const auto find = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(dlsym(loaded, name));
        if (function == nullptr)
            throw std::runtime_error(
                fmt::format("{} lacks {}; ordinary kernels need clang 14 or later", library, name));
    };
#define ORIME_FIND(result, name, parameters) find(name, "LLVM" #name);
    ORIME_LLVM_FUNCTIONS(ORIME_FIND)
#undef ORIME_FIND
    const bool is_llvm_14 = dlsym(loaded, "LLVMGetAggregateElement") == nullptr;
    find(GetAggregateElement, is_llvm_14 ? "LLVMGetElementAsConstant" : "LLVMGetAggregateElement");

    the_context = ContextCreate();
    the_builder = CreateBuilderInContext(the_context);
}

} // namespace orime::lifter::llvm

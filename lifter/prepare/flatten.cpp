#include "lifter/prepare/flatten.hpp"

#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"
#include "lifter/prepare/functions.hpp"
#include "lifter/prepare/selected_loads.hpp"
#include "lifter/prepare/self_references.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <stdexcept>
#include <utility>

namespace orime::lifter {
namespace {

using llvm::value;

void set_options() {
    // No instruction is run ahead of its condition, where the check device would report its overflow as the user's.
    // Loops of a few trips are unrolled, so that their local arrays become variables.
    constexpr std::array options{"orime-c++",
                                 "-phi-node-folding-threshold=0",
                                 "-two-entry-phi-node-folding-threshold=0",
                                 "-bonus-inst-threshold=0",
                                 "-speculate-one-expensive-inst=false",
                                 "-simplifycfg-merge-cond-stores=false",
                                 "-simplifycfg-hoist-cond-stores=false",
                                 "-unroll-threshold-default=1200",
                                 "-unroll-threshold-aggressive=6000",
                                 "-unroll-full-max-count=16",
                                 "-unroll-max-upperbound=0",
                                 "-unroll-allow-peeling=false"};
    static bool are_set = false; // LLVM refuses an option that is given twice.
    if (!std::exchange(are_set, true)) llvm::ParseCommandLineOptions(options.size(), options.data(), "");
}

/// Drops what would keep all of the file's code alive, such as the list of its static constructors.
void tidy_globals(llvm::module whole) {
    for (value global : llvm::globals_in(whole)) {
        // clang forgets that the source of a member array's first values never changes.
        if (llvm::GetLinkage(global) == llvm::linkage::is_private && llvm::name_of(global).starts_with("constinit"))
            llvm::SetGlobalConstant(global, 1);
        if (llvm::name_of(global).starts_with("llvm.")) llvm::DeleteGlobal(global);
    }
}

llvm::module as_helper(llvm::module other) {
    tidy_globals(other);
    for (value global : llvm::globals_in(other))
        if (llvm::GetLinkage(global) == llvm::linkage::internal ||
            llvm::GetLinkage(global) == llvm::linkage::is_private)
            llvm::set_name(global, std::string(hidden_prefix) + llvm::name_of(global));
    redirect_functions(other);
    mark_containers(other); // Linking would merge the types by which they are recognised.
    return other;
}

void inline_into(llvm::module whole, const std::set<std::string>& kept) {
    for (value function : llvm::functions_in(whole)) {
        if (llvm::IsDeclaration(function) != 0) continue;
        llvm::remove_attribute(function, "optnone");
        llvm::remove_attribute(function, "noinline");
        llvm::add_attribute(function, "alwaysinline");
        llvm::SetComdat(function, nullptr);
        const std::string name = llvm::name_of(function);
        const bool is_kept = kept.contains(name) || name.starts_with("orime_long_");
        llvm::SetLinkage(function, is_kept ? llvm::linkage::external : llvm::linkage::internal);
    }
    const std::string tidy = "sroa,early-cse,sccp,simplifycfg,sroa,early-cse,simplifycfg,adce";
    const std::string flatten = "cgscc(devirt<4>(inline,function(" + tidy + "),function-attrs)),globaldce";
    const auto has_resolved = [&](const std::string& name) {
        return resolve_self_references(llvm::GetNamedFunction(whole, name.c_str()));
    };
    const auto settle = [&](const std::string& first) {
        llvm::run_passes(whole, first);
        while (unmark_locals(whole) || std::ranges::count_if(kept, has_resolved) > 0) llvm::run_passes(whole, flatten);
    };
    settle("globaldce,function(lower-expect)," + flatten);
    for (const std::string& name : kept) redirect_long_copies(whole, llvm::GetNamedFunction(whole, name.c_str()));
    settle("function(lower-constant-intrinsics)," + flatten);
    // An inner loop's trips may be known only once the loop around it is unrolled.
    const std::string unroll = "function(loop-simplify,lcssa,loop(loop-unroll-full)," + tidy + ")";
    settle(unroll + "," + unroll + "," + flatten);

    // A local array keeps a CPU from vectorising, and a GPU from using registers, so it justifies longer code.
    const auto is_local = [](value next) { return llvm::opcode_of(next) == llvm::opcode::alloca; };
    std::vector<value> finished;
    for (const std::string& name : kept)
        if (value kernel = llvm::GetNamedFunction(whole, name.c_str());
            std::ranges::none_of(llvm::instructions_in(kernel), is_local))
            finished.push_back(kernel);
    if (finished.size() == kept.size()) return;
    for (value kernel : finished) llvm::add_attribute(kernel, "optnone");
    llvm::run_passes(whole, "function(loop-unroll<O3;no-partial;no-peeling;no-runtime;no-upperbound>," + tidy + ")");
    for (value kernel : finished) llvm::remove_attribute(kernel, "optnone");
    settle(unroll + "," + flatten);
}

void bring_to_final_form(llvm::module whole) {
    for (value function : llvm::functions_in(whole)) load_before_selecting(function);
    llvm::run_passes(whole, "function(early-cse,sroa,adce)");
    try {
        llvm::run_passes(whole, "function(lower-switch)");
    } catch (const std::runtime_error&) {
        llvm::run_passes(whole, "function(lowerswitch)"); // This is its name before LLVM 19.
    }
    llvm::run_passes(whole, "function(loop-simplify,lcssa)");
}

std::set<std::string> find_undefined(llvm::module whole, const std::set<std::string>& kernels) {
    std::set<std::string> found;
    for (const std::string& name : kernels)
        for (value next : llvm::instructions_in(llvm::GetNamedFunction(whole, name.c_str())))
            if (value called = llvm::callee_of(next); called != nullptr && llvm::IsDeclaration(called) != 0)
                found.insert(llvm::name_of(called));
    return found;
}

} // namespace

llvm::module flatten_kernels(llvm::module host, std::span<const kernel_entry> entries, const definition_finder& find) {
    set_options();
    std::set<std::string> kernels;
    for (const kernel_entry& entry : entries) kernels.insert({entry.body, entry.combine});
    llvm::module linked = llvm::CloneModule(host);
    tidy_globals(linked);
    redirect_functions(linked);
    mark_containers(linked);

    // Only inlining shows which functions a kernel really calls, and a file that defines one may call yet others.
    for (std::set<std::string> sought;;) {
        llvm::module whole = llvm::CloneModule(linked);
        inline_into(whole, kernels);
        bool has_grown = false;
        for (const std::string& symbol : find_undefined(whole, kernels)) {
            llvm::module other = sought.insert(symbol).second ? find(symbol) : nullptr;
            if (other != nullptr) llvm::link_into(linked, as_helper(other));
            has_grown |= other != nullptr;
        }
        if (has_grown) continue;
        bring_to_final_form(whole);
        return whole;
    }
}

} // namespace orime::lifter

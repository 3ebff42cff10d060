#include "core/runtime/cpu/native_choice.hpp"

#include "core/ir/lifted_program.hpp"
#include "core/runtime/cpu/compiler_risks.hpp"
#include "core/support/instruction_set.hpp"

#include <algorithm>

namespace orime::detail {

native_choice choose_native_variants(const traced_kernel& kernel) {
    const kernel_code& code = kernel.code();
    const ir::function& body = kernel.body();
    const ir::function& combine = kernel.combine();
    const bool may_fuse = code.native[0].uncontracted != nullptr;
    const bool fuses = may_fuse && ir::risks_fma_contraction(body, combine);
    // Under `omp simd`, the iterations of a vector would share a local array, and lose each other's updates.
    const bool must_take_turns = body.contains(parameter_kind::local) || body.contains(opcode::atomic);
    const bool loses_rounding = may_fuse && ir::risks_lost_rounding(body);
    const bool loses_sign = ir::negates_fma(body) || ir::negates_fma(combine);
    const bool loses_store = code.native[0].by_clang && ir::risks_lost_store(body);
    // The lifter leaves `omp simd` out of a kernel at risk, and clang has none of g++'s faults.
    const bool is_lifted = code.lifted != nullptr;
    const bool has_simd = !is_lifted || code.lifted->is_vectorised;
    const bool always_needs_order = must_take_turns || loses_rounding || (loses_sign && !is_lifted) || loses_store;

    const auto choose = [&](bool aliased) {
        const bool needs_order = has_simd && (always_needs_order || ir::risks_reordering(body, aliased));
        native_choice::by_addressing chosen{};
        std::ranges::transform(code.native, chosen.begin(), [&](const native_variants& variants) {
            const native_function fastest =
                fuses && variants.uncontracted != nullptr ? variants.uncontracted : widest_variant(variants);
            return needs_order ? variants.ordered : fastest;
        });
        return chosen;
    };
    return {.apart = choose(false), .aliased = choose(true)};
}

} // namespace orime::detail

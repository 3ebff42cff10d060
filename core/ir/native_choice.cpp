#include "core/ir/native_choice.hpp"

#include "core/environment.hpp"
#include "core/ir/compiler_risks.hpp"
#include "core/ir/exact_arithmetic.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail {
namespace {

instruction_set allowed() {
    const std::string_view name = environment("ORIME_CPU_ISA");
    if (name.empty() || name == "avx512") return instruction_set::avx512;
    if (name == "avx2") return instruction_set::avx2;
    if (name == "baseline") return instruction_set::baseline;
    throw input_error(fmt::format("ORIME_CPU_ISA is \"{}\"; it can be baseline, avx2 or avx512", name));
}

} // namespace

instruction_set supported_instruction_set() {
#if defined(__x86_64__)
    __builtin_cpu_init(); // A loop may run during static initialisation.
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                          __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
        return wide ? instruction_set::avx512 : instruction_set::avx2;
    }
#endif
    return instruction_set::baseline;
}

native_function widest_form(const native_forms& forms) {
    static const instruction_set widest = std::min(supported_instruction_set(), allowed());
    if (widest >= instruction_set::avx512 && forms.avx512 != nullptr) return forms.avx512;
    if (widest >= instruction_set::avx2 && forms.avx2 != nullptr) return forms.avx2;
    return forms.baseline;
}

native_choice choose_native_forms(const kernel_code& code, const ir::function& body, const ir::function& combine) {
    require_exact_arithmetic();
    const bool may_fuse = code.native[0].cautious != nullptr;
    const bool fuses = may_fuse && ir::invites_fusion(body, combine);
    // Under `omp simd`, the iterations of a vector would share a local array, and lose each other's updates.
    const bool must_take_turns = body.contains(parameter_kind::local) || body.contains(opcode::atomic);
    const bool loses_rounding = may_fuse && ir::invites_lost_rounding(body);
    const bool loses_sign = ir::negates_fma(body) || ir::negates_fma(combine);
    const bool loses_store = code.native[0].by_clang && ir::returns_to_store_among_neighbours(body);
    const bool always_needs_order = must_take_turns || loses_rounding || loses_sign || loses_store;

    const auto choose = [&](bool aliased) {
        const bool needs_order = always_needs_order || ir::invites_reordering(body, aliased);
        native_choice::by_addressing chosen{};
        std::ranges::transform(code.native, chosen.begin(), [&](const native_forms& forms) {
            const native_function fastest = fuses && forms.cautious != nullptr ? forms.cautious : widest_form(forms);
            return needs_order ? forms.ordered : fastest;
        });
        return chosen;
    };
    return {.apart = choose(false), .aliased = choose(true)};
}

} // namespace orime::detail

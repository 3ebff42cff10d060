#include "core/runtime/cpu/native_choice.hpp"

#include "core/ir/lifted_program.hpp"
#include "core/runtime/cpu/compiler_risks.hpp"
#include "core/support/instruction_set.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

/// Returns which fault of g++'s vectoriser the kernel could meet, or nothing.
std::string_view find_arithmetic_risk(const traced_kernel& kernel) {
    const ir::function& body = kernel.body();
    const bool may_fuse = kernel.code().native[0].may_fuse;
    if (may_fuse && ir::risks_fma_contraction(body, kernel.combine(), kernel.rank()))
        return "this g++ would fuse a*b - c beside a*b + c, and so change the bits; use an ordinary kernel, or on x86 "
               "a later g++";
    if (may_fuse && ir::risks_lost_rounding(body, kernel.rank()))
        return "this g++ would drop a conversion to float and back; use an ordinary kernel, or on x86 a later g++";
    if (ir::negates_fma(body) || ir::negates_fma(kernel.combine()))
        return "it negates an fma, and a zero would get the wrong sign; write fma(-a, b, -c)";
    return {};
}

} // namespace

native_choice choose_native_variants(const traced_kernel& kernel, bool aliased) {
    const kernel_code& code = kernel.code();
    native_choice chosen{.why_scalar = ir::reason_to_keep_order(kernel.body(), aliased, code.native[0].by_clang)};
    if (chosen.why_scalar.empty() && code.lifted == nullptr) chosen.why_scalar = find_arithmetic_risk(kernel);
    // The lifter has left `omp simd` out of every variant of a kernel at risk.
    const bool vectorises = chosen.why_scalar.empty() || (code.lifted != nullptr && !code.lifted->is_vectorised);
    std::ranges::transform(code.native, chosen.functions.begin(),
                           [&](const native_variants& variants) { return choose_variant(variants, vectorises); });
    return chosen;
}

} // namespace orime::detail

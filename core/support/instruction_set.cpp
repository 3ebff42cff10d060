#include "core/support/instruction_set.hpp"

#include "core/environment.hpp"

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

native_function choose_variant(const native_variants& variants, bool vectorises) {
    static const instruction_set widest = std::min(supported_instruction_set(), allowed());
    if (variants.portable != nullptr && widest == instruction_set::baseline) return variants.portable;
    if (!vectorises || variants.vector == nullptr) return variants.scalar;
    return widest == instruction_set::avx512 && variants.avx512 != nullptr ? variants.avx512 : variants.vector;
}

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

} // namespace orime::detail

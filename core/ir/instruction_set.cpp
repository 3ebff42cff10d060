#include "core/ir/instruction_set.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace orime::detail {
namespace {

enum class instruction_set { baseline, avx2, avx512 };

instruction_set supported() {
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

instruction_set allowed() {
    const char* setting = std::getenv("ORIME_CPU_ISA");
    const std::string_view name = setting == nullptr ? "" : setting;
    if (name.empty() || name == "avx512") return instruction_set::avx512;
    if (name == "avx2") return instruction_set::avx2;
    if (name == "baseline") return instruction_set::baseline;
    throw input_error(fmt::format("ORIME_CPU_ISA is \"{}\"; it can be baseline, avx2 or avx512", name));
}

} // namespace

native_function widest_form(const native_forms& forms) {
    static const instruction_set widest = std::min(supported(), allowed());
    if (widest >= instruction_set::avx512 && forms.avx512 != nullptr) return forms.avx512;
    if (widest >= instruction_set::avx2 && forms.avx2 != nullptr) return forms.avx2;
    return forms.baseline;
}

} // namespace orime::detail

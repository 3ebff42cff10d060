#include "core/ir/exact_arithmetic.hpp"

#include "core/support/instruction_set.hpp"

#include <orime/detail/arithmetic_probe.hpp>
#include <orime/detail/number.hpp>
#include <orime/error.hpp>

#include <fmt/format.h>

#include <cfenv>
#include <limits>
#include <mutex>
#include <vector>

namespace orime::detail {
namespace {

constinit std::mutex probes_mutex;

/// A probe is removed only when it passes, so a failure is reported again at each kernel's first launch.
std::vector<const arithmetic_probe*>& unproven_probes() {
    // It is never destroyed, because probes unregister after the static destructors.
    static auto& probes = *new std::vector<const arithmetic_probe*>;
    return probes;
}

probe_numbers results_of(probe_function probe) {
    probe_numbers numbers{.product_sum = 1 + 0x1p-30,
                          .constant_product_sum = 0,
                          .quotient = 5,
                          .cancellation = 1,
                          .zero = -0.0,
                          .comparisons = std::numeric_limits<double>::quiet_NaN(),
                          .not_a_number = std::numeric_limits<double>::quiet_NaN(),
                          .infinity = std::numeric_limits<double>::infinity(),
                          .denormal = 0,
                          .float_denormal = 0,
                          .root = 4,
                          .extended = 0};
    std::fenv_t callers;
    std::fegetenv(&callers);
    std::fesetenv(FE_DFL_ENV);
    probe(numbers);
    std::fesetenv(&callers);
    return numbers;
}

/// Returns what the compiler did wrong and how to stop it, or an empty text. It compares bits, because this file may
/// have been compiled with the same flags.
std::string_view fault_of(probe_function probe) {
    const probe_numbers got = results_of(probe);
    const auto differs = [](auto number, decltype(number) right) { return to_bits(number) != to_bits(right); };
    if (differs(got.cancellation, 0))
        return "reorder sums: remove -funsafe-math-optimizations, -fassociative-math, -ffp-model=fast or -Ofast";
    if (differs(got.quotient, 0x1.aaaaaaaaaaaabp0) || differs(got.root, 0.5F))
        return "approximate quotients and roots: remove -freciprocal-math or -fapprox-func";
    if (differs(got.zero, 0)) return "ignore the sign of zero: remove -fno-signed-zeros";
    if (differs(got.not_a_number, 1) || differs(got.comparisons, 2 + 8 + 16))
        return "ignore NaN: remove -fno-honor-nans or -mno-ieee-fp";
    if (differs(got.infinity, 1)) return "ignore infinities: remove -fno-honor-infinities";
    if (to_bits(got.denormal) != 2 || to_bits(got.float_denormal) != 2)
        return "flush denormals: remove -fdenormal-fp-math";
    if (differs(got.product_sum, 0x1p-29) || differs(got.constant_product_sum, 0x1p-29))
        return "fuse a product into a sum: put -ffp-contract=off last among its flags";
    return {};
}

} // namespace

void add_arithmetic_probe(const arithmetic_probe& probe) noexcept {
    const std::scoped_lock lock(probes_mutex);
    unproven_probes().push_back(&probe);
}

void remove_arithmetic_probe(const arithmetic_probe& probe) noexcept {
    const std::scoped_lock lock(probes_mutex);
    std::erase(unproven_probes(), &probe);
}

void require_exact_arithmetic() {
    const std::scoped_lock lock(probes_mutex);
    const instruction_set widest = supported_instruction_set();
    for (auto& probes = unproven_probes(); !probes.empty(); probes.pop_back()) {
        const arithmetic_probe& next = *probes.back();
        // A program may hold code for other instruction sets, which cannot run on this CPU.
        for (const probe_function form : {next.baseline, widest >= instruction_set::avx2 ? next.avx2 : nullptr,
                                          widest >= instruction_set::avx512 ? next.avx512 : nullptr})
            if (const std::string_view fault = form == nullptr ? "" : fault_of(form); !fault.empty())
                throw kernel_error(fmt::format("its bits could differ from device to device, because the flags of {} "
                                               "let the compiler {}",
                                               next.file, fault));
    }
}

} // namespace orime::detail

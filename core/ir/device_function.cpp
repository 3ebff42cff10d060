#include <orime/detail/device_function.hpp>

#include <array>
#include <cmath>

namespace orime::detail {
namespace {

struct library_function {
    const char* name;
    float (*for_float)(float, float);
    double (*for_double)(double, double);
};

template <class Function>
constexpr library_function both(const char* name, Function function) {
    return {name, function, function};
}

#define ORIME_ONE_OPERAND(name) both(#name, [](auto a, auto) { return std::name(a); })
#define ORIME_TWO_OPERANDS(name) both(#name, [](auto a, auto b) { return std::name(a, b); })
/// The entries are in the order of the enum device_function.
constexpr std::array functions{ORIME_ONE_OPERAND(exp),    ORIME_ONE_OPERAND(exp2),
                               ORIME_ONE_OPERAND(expm1),  ORIME_ONE_OPERAND(log),
                               ORIME_ONE_OPERAND(log2),   ORIME_ONE_OPERAND(log10),
                               ORIME_ONE_OPERAND(log1p),  ORIME_ONE_OPERAND(sin),
                               ORIME_ONE_OPERAND(cos),    ORIME_ONE_OPERAND(tan),
                               ORIME_ONE_OPERAND(asin),   ORIME_ONE_OPERAND(acos),
                               ORIME_ONE_OPERAND(atan),   ORIME_ONE_OPERAND(sinh),
                               ORIME_ONE_OPERAND(cosh),   ORIME_ONE_OPERAND(tanh),
                               ORIME_ONE_OPERAND(erf),    ORIME_ONE_OPERAND(erfc),
                               ORIME_ONE_OPERAND(cbrt),   both("rsqrt", [](auto a, auto) { return 1 / std::sqrt(a); }),
                               ORIME_TWO_OPERANDS(pow),   ORIME_TWO_OPERANDS(atan2),
                               ORIME_TWO_OPERANDS(hypot), ORIME_TWO_OPERANDS(fmod)};
#undef ORIME_ONE_OPERAND
#undef ORIME_TWO_OPERANDS
static_assert(functions.size() == static_cast<std::size_t>(device_function::fmod) + 1);

} // namespace

const char* name_of(device_function which) { return functions[static_cast<std::size_t>(which)].name; }

std::uint64_t evaluate_on_host(device_function which, number_type type, std::uint64_t a, std::uint64_t b) noexcept {
    const library_function& chosen = functions[static_cast<std::size_t>(which)];
    if (type == number_type::f32) return to_bits(chosen.for_float(from_bits<float>(a), from_bits<float>(b)));
    return to_bits(chosen.for_double(from_bits<double>(a), from_bits<double>(b)));
}

} // namespace orime::detail

// Makes one generic function callable on plain numbers, kernel values and device scalars.
#pragma once

#include <orime/detail/numeric.hpp>

namespace orime {

template <class T>
class scalar;

namespace detail {

template <class T>
inline constexpr bool is_scalar = false;
template <class T>
inline constexpr bool is_scalar<scalar<T>> = true;

template <class... Ts>
concept scalar_operands = ((numeric<Ts> || is_scalar<Ts>) && ...) && (is_scalar<Ts> || ...);

/// It is defined in scalar.hpp.
template <class Function, class... Operands>
auto call_on_device(const Operands&... operands);

/// double_float.hpp extends some functions to its type.
template <class Function, class... Operands>
concept applies_to_pairs = requires(const Operands&... operands) { apply_to_pairs(Function{}, operands...); };

template <class Function, class... Operands>
concept takes_values = !scalar_operands<Operands...> &&
                       (std::is_invocable_v<Function, const Operands&...> || applies_to_pairs<Function, Operands...>);

template <class Function, class... Operands>
ORIME_INLINE inline auto call_on_values(const Operands&... operands) {
    if constexpr (std::is_invocable_v<Function, const Operands&...>)
        return Function{}(operands...);
    else
        return apply_to_pairs(Function{}, operands...);
}

/// As an object, it keeps an unqualified call from reaching C's function of the same name, which gives different bits.
template <class Function>
struct function_object {
    /// Operands are taken by value, so that a kernel need not capture a local constexpr variable to pass it.
    template <class... Operands>
        requires takes_values<Function, Operands...>
    ORIME_INLINE auto operator()(Operands... operands) const {
        return call_on_values<Function>(operands...);
    }

    template <class... Operands>
        requires scalar_operands<Operands...>
    auto operator()(const Operands&... operands) const {
        return call_on_device<function_object>(operands...);
    }
};

} // namespace detail
} // namespace orime

/// Defines the same calls as function templates, which can be overloaded with C's. Use it only where C's function of
/// that name gives the same value or takes other operands.
#define ORIME_OVERLOADS(name)                                                                                          \
    template <class... Operands>                                                                                       \
        requires detail::takes_values<detail::name##_function, Operands...>                                            \
    ORIME_INLINE inline auto name(Operands... operands) {                                                              \
        return detail::call_on_values<detail::name##_function>(operands...);                                           \
    }                                                                                                                  \
    template <class... Operands>                                                                                       \
        requires detail::scalar_operands<Operands...>                                                                  \
    auto name(const Operands&... operands) {                                                                           \
        return detail::function_object<detail::name##_function>{}(operands...);                                        \
    }

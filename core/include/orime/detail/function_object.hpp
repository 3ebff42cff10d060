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

/// Defined in scalar.hpp.
template <class Function, class... Operands>
auto call_on_device(const Operands&... operands);

/// double_float.hpp extends some functions to its type.
template <class Function, class... Operands>
concept applies_to_pairs = requires(const Operands&... operands) { apply_to_pairs(Function{}, operands...); };

/// An object rather than a function, so that an unqualified call cannot reach C's function of the same name.
template <class Function>
struct function_object {
    /// By value, so that a kernel need not capture a local constexpr variable to pass it.
    template <class... Operands>
        requires(!scalar_operands<Operands...> && std::is_invocable_v<Function, const Operands&...>)
    ORIME_INLINE auto operator()(Operands... operands) const {
        return Function{}(operands...);
    }

    template <class... Operands>
        requires(!scalar_operands<Operands...> && !std::is_invocable_v<Function, const Operands&...> &&
                 applies_to_pairs<Function, Operands...>)
    ORIME_INLINE auto operator()(Operands... operands) const {
        return apply_to_pairs(Function{}, operands...);
    }

    template <class... Operands>
        requires scalar_operands<Operands...>
    auto operator()(const Operands&... operands) const {
        return call_on_device<function_object>(operands...);
    }
};

} // namespace detail
} // namespace orime

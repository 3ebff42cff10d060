// Variables and control flow inside a kernel.
#pragma once

#include <orime/detail/function_object.hpp>
#include <orime/detail/value.hpp>

namespace orime {

/// A variable that the kernel may change. `index` is any kernel value; it tells which form is being compiled.
template <detail::kernel_number Index, detail::kernel_number Initial>
ORIME_INLINE inline detail::like<value_t<Initial>, Index, Initial> local(const Index& /*index*/, Initial initial) {
    return initial;
}

template <detail::kernel_number Condition, std::invocable Then>
ORIME_INLINE inline void when(Condition condition, Then&& then) {
    if constexpr (detail::traced<Condition>) {
        for (detail::trace::body body(detail::opcode::if_true, detail::id_as<bool>(condition)); body.next();) then();
    } else if (static_cast<bool>(condition)) {
        then();
    }
}

template <detail::kernel_number Condition, std::invocable Then, std::invocable Otherwise>
ORIME_INLINE inline void when(Condition condition, Then&& then, Otherwise&& otherwise) {
    if constexpr (detail::traced<Condition>) {
        when(condition, then);
        for (detail::trace::body body(detail::opcode::otherwise); body.next();) otherwise();
    } else if (static_cast<bool>(condition)) {
        then();
    } else {
        otherwise();
    }
}

template <std::invocable Condition, std::invocable Body>
ORIME_INLINE inline void repeat_while(Condition&& condition, Body&& body) {
    if constexpr (detail::traced<std::invoke_result_t<Condition>>) {
        for (detail::trace::body loop(detail::opcode::forever); loop.next();) {
            detail::trace::emit(detail::opcode::break_unless, detail::number_type::boolean,
                                detail::id_as<bool>(condition()));
            body();
        }
    } else {
        while (static_cast<bool>(condition())) body();
    }
}

namespace detail {

template <class T>
concept select_arm = kernel_number<T> || kernel_number<std::invoke_result_t<const T&>>;

template <select_arm Arm>
ORIME_INLINE inline auto evaluate(const Arm& arm) {
    if constexpr (kernel_number<Arm>)
        return arm;
    else
        return arm();
}

struct select_function {
    template <kernel_number Condition, select_arm A, select_arm B>
    ORIME_INLINE auto operator()(const Condition& condition, const A& a, const B& b) const {
        using first = decltype(evaluate(a));
        using second = decltype(evaluate(b));
        using type = std::common_type_t<plain<first>, plain<second>>;
        if constexpr (!kernel_number<A> || !kernel_number<B>) {
            like<type, Condition, first, second> result{};
            when(
                condition, [&] { result = convert<type>(evaluate(a)); }, [&] { result = convert<type>(evaluate(b)); });
            return result;
        } else if constexpr (traced_operands<Condition, A, B>) {
            const value_id ids[] = {id_as<bool>(condition), id_as<type>(a), id_as<type>(b)};
            return kernel_value<type>(defined_by{trace::emit(opcode::select, type_of<type>, ids[0], ids[1], ids[2])});
        } else {
            const type if_true = convert<type>(a);
            const type if_false = convert<type>(b);
            return static_cast<bool>(condition) ? if_true : if_false;
        }
    }
};

} // namespace detail

/// select(c, a, b) is c ? a : b. It evaluates both arms unless they are lambdas.
inline constexpr detail::function_object<detail::select_function> select;

} // namespace orime

/// \file
/// Variables and control flow inside a kernel.
#pragma once

#include <orime/detail/function_object.hpp>
#include <orime/detail/inlined_call.hpp>
#include <orime/detail/record_value.hpp>

namespace orime {
namespace detail {

template <class... Bodies>
constexpr void require_no_result() {
    static_assert((std::is_void_v<std::invoke_result_t<Bodies>> && ...),
                  "a return in the body of orime::when or orime::repeat_while leaves only that lambda, and its value "
                  "would be lost: assign to a variable from orime::local, or use orime::select");
}

} // namespace detail

/// Makes a variable that a kernel may change, also inside when() and range(). `index` is any kernel value, usually the
/// loop's index: only its type is used.
/// \code
/// orime::loop(n).with(x, y).run([](auto i, auto x, auto y) {
///     auto sum = orime::local(i, 0.0);
///     for (auto k : orime::range(0, i)) sum += x[k];
///     y[i] = sum;
/// });
/// \endcode
template <detail::kernel_number Index, detail::kernel_number Initial>
ORIME_INLINE inline detail::like<value_t<Initial>, Index, Initial> local(const Index& /*index*/, Initial initial) {
    return initial;
}

/// Makes a variable that holds a record, as in `orime::local(i, particle{})`.
template <detail::kernel_number Index, detail::kernel_record Initial>
ORIME_INLINE inline detail::record_like<value_t<Initial>, Index, Initial> local(const Index& /*index*/,
                                                                                Initial initial) {
    return detail::copy_record<detail::record_like<value_t<Initial>, Index, Initial>>(initial);
}

/// A kernel's `if`: calls `then` if `condition` holds. The lambda returns nothing, and the variables outside it that it
/// changes must come from local(). Otherwise the launch throws kernel_error.
/// \code
/// orime::loop(n).with(x).run([](auto i, auto x) { orime::when(x[i] < 0, [&] { x[i] = 0; }); });
/// \endcode
template <detail::kernel_number Condition, std::invocable Then>
ORIME_INLINE inline void when(Condition condition, Then&& then) {
    detail::require_no_result<Then&>();
    if constexpr (detail::traced<Condition>) {
        for (detail::trace::body body(detail::opcode::if_true, detail::id_as<bool>(condition)); body.next();) then();
    } else if (static_cast<bool>(condition)) {
        detail::inlined_call(then);
    }
}

/// A kernel's `if` with an `else`: calls `then` if `condition` holds, and `otherwise` if it does not.
template <detail::kernel_number Condition, std::invocable Then, std::invocable Otherwise>
ORIME_INLINE inline void when(Condition condition, Then&& then, Otherwise&& otherwise) {
    detail::require_no_result<Then&, Otherwise&>();
    if constexpr (detail::traced<Condition>) {
        when(condition, then);
        for (detail::trace::body body(detail::opcode::otherwise); body.next();) otherwise();
    } else if (static_cast<bool>(condition)) {
        detail::inlined_call(then);
    } else {
        detail::inlined_call(otherwise);
    }
}

/// A kernel's `while`: calls `body` for as long as `condition()` holds. Both are lambdas, under the rules of when().
/// \code
/// orime::loop(n).with(x).run([](auto i, auto x) {
///     orime::repeat_while([&] { return x[i] > 1; }, [&] { x[i] /= 2; });
/// });
/// \endcode
template <std::invocable Condition, std::invocable Body>
ORIME_INLINE inline void repeat_while(Condition&& condition, Body&& body) {
    detail::require_no_result<Body&>();
    if constexpr (detail::traced<std::invoke_result_t<Condition>>) {
        for (detail::trace::body loop(detail::opcode::forever); loop.next();) {
            detail::trace::emit(detail::opcode::break_unless, detail::number_type::boolean,
                                detail::id_as<bool>(condition()));
            body();
        }
    } else {
        while (static_cast<bool>(condition())) detail::inlined_call(body);
    }
}

namespace detail {

template <class T>
concept select_arm = kernel_number<T> || kernel_number<std::invoke_result_t<const T&>>;

template <class T>
concept record_arm = kernel_record<T> || kernel_record<std::invoke_result_t<const T&>>;

template <class Arm>
ORIME_INLINE inline auto evaluate(const Arm& arm) {
    if constexpr (kernel_number<Arm> || kernel_record<Arm>)
        return arm;
    else if constexpr (number<decltype(arm())>)
        return inlined_call(arm);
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
            when(condition, [&] { result = convert<type>(evaluate(a)); }, [&] { result = convert<type>(evaluate(b)); });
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

    template <kernel_number Condition, record_arm A, record_arm B>
    ORIME_INLINE auto operator()(const Condition& condition, const A& a, const B& b) const {
        using first = decltype(evaluate(a));
        using second = decltype(evaluate(b));
        using type = plain<first>;
        static_assert(std::same_as<type, plain<second>>, "both arms of orime::select must be the same record");
        record_like<type, Condition, first, second> result{};
        if constexpr (kernel_record<A> && kernel_record<B>) {
            const auto choose = [&](auto, auto& to, const auto& x, const auto& y)
                                    ORIME_INLINE { to = (*this)(condition, x, y); };
            for_each_number<type>(choose, result, a, b);
        } else {
            when(
                condition, [&] { assign_numbers<type>(result, evaluate(a)); },
                [&] { assign_numbers<type>(result, evaluate(b)); });
        }
        return result;
    }
};

} // namespace detail

/// `select(condition, a, b)` is a kernel's `condition ? a : b`, for numbers, records and scalars. It evaluates both
/// arms, so an arm that must not always run, such as a read that may be out of bounds, has to be a lambda:
/// \code
/// orime::loop(n).with(x, y).run([](auto i, auto x, auto y) {
///     y[i] = orime::select(i > 0, [&] { return x[i - 1]; }, 0.0);
/// });
/// \endcode
ORIME_OVERLOADS(select)

} // namespace orime

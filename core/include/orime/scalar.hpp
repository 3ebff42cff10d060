/// \file
/// A value that stays on the device, where its arithmetic runs too.
#pragma once

#include <orime/detail/arguments.hpp>
#include <orime/detail/markers.hpp>
#include <orime/detail/storage_access.hpp>
#include <orime/detail/total.hpp>
#include <orime/double_float.hpp>

namespace orime {
namespace detail {

template <class T>
inline constexpr bool is_device_object<scalar<T>> = true;

/// Gives a new scalar the storage that a launch is about to fill.
struct result_cell {
    std::shared_ptr<storage> contents;
};

template <class Function, class Result, class... Adapters>
struct scalar_kernel {
    using arguments = adapter_list<Adapters...>;

    /// Through orime::cast, because devices disagree on a floating-point number that an integer cannot hold.
    static auto compute(const auto&... values) {
        if constexpr (numeric<Result>)
            return cast<Result>(Function{}(values...));
        else
            return Function{}(values...);
    }

    static void trace() {
        arguments::with_traced([](const auto&... values) { trace_results<Result>(compute(values...)); });
    }
    static void run(const kernel_arg* args, std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
        const Result result = arguments::with_native(args, [](auto... values) { return compute(values...); });
        store_results(args + arguments::width, result);
    }

    static inline kernel_code code{0, trace, {{{run}}}};
};

template <class Function, class Result, class... Operands>
loop_request scalar_request(const std::shared_ptr<storage>& target, const Operands&... operands) {
    loop_request work{.code = &scalar_kernel<Function, Result, adapter_of<const Operands&>...>::code,
                      .follows_data = true};
    append_operands<adapter_of<const Operands&>..., scalar_adapter<Result>>(work.operands, operands..., target);
    return work;
}

/// Returns a scalar's value, or any other value as it is.
template <class T>
auto value_of(const T& given) {
    if constexpr (is_scalar<T>)
        return given.get();
    else
        return given;
}

/// In an ordinary kernel, arithmetic on scalars is plain arithmetic.
template <class Function, class Result, class... Operands>
Result call_in_kernel(const Operands&... operands) {
    return scalar_kernel<Function, Result>::compute(value_of(operands)...);
}

template <class Function, class... Operands>
auto call_on_device(const Operands&... operands) {
    using result = decltype(Function{}(adapter_of<const Operands&>::native(nullptr)...));
    if constexpr (is_lifted_file)
        if (orime_in_kernel()) return scalar<result>(call_in_kernel<Function, result>(operands...));
    const result_cell cell{make_scalar_storage(sizeof(result))};
    submit(scalar_request<Function, result>(cell.contents, operands...));
    return scalar<result>(cell);
}

struct same_value {
    template <class T>
    T operator()(const T& value) const {
        return value;
    }
};

} // namespace detail

/// A number or a record of numbers that stays on the device. Reductions return scalars, and loops take them as
/// arguments.
///
/// The arithmetic, bitwise, logical and comparison operators, their compound assignments, and functions such as sqrt()
/// and select() run on the device and return scalars. One operand may be a plain number. Only get() waits. Assignment
/// copies the value and never rebinds the scalar, so a graph always sees the current value.
/// \code
/// const auto dot = [](auto i, auto a, auto b) { return a[i] * b[i]; };
/// orime::scalar<double> alpha = orime::loop(n).with(x, y).sum(dot) / orime::loop(n).with(x, x).sum(dot);
/// orime::loop(n).with(alpha, x, y).run([](auto i, auto alpha, auto x, auto y) { y[i] -= alpha * x[i]; });
/// \endcode
template <class T>
class scalar {
    static_assert(detail::device_value<T> || detail::unlisted_struct<T>,
                  "a scalar holds a number, a struct of numbers, or the result of op::argmin or op::argmax");

public:
    /// The type of the value.
    using value_type = T;

    /// Starts as `T{}`.
    scalar() : scalar(T{}) {}
    /// Starts as a value from the host.
    scalar(const T& value) { *this = value; }
    /// Copies the value, without waiting for it.
    scalar(const scalar& other) { *this = other; }
    /// Narrows a sum or a product, whose integers have 64 bits, as a conversion in C++ does.
    template <detail::total_for<T> Total>
    scalar(const scalar<Total>& total) {
        assign(total);
    }
    /// \private
    explicit scalar(const detail::result_cell& cell) : storage_(cell.contents) {}

    ///@{
    /// Copies a value into this scalar without waiting. A number of another type is converted as by orime::cast.
    scalar& operator=(const T& value) { return assign(value); }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies the value, which is harmless.
    scalar& operator=(const scalar& other) { return assign(other); }
    template <class U>
        requires(detail::numeric<T> && detail::numeric<U>) || detail::total_for<U, T>
    scalar& operator=(const scalar<U>& other) {
        return assign(other);
    }
    ///@}

    /// Waits for the queue that computes the value, and returns it. In an ordinary kernel, nothing waits.
    /// \throws input_error inside record().
    [[nodiscard]] T get() const {
        if (!detail::orime_in_kernel()) return *static_cast<const T*>(detail::read_on_host(*storage_));
        if (!storage_) return value_in_kernel_;
        return *static_cast<const T*>(detail::orime_scalar_value(detail::witness_of<T>(), storage_.get()));
    }

#if defined(ORIME_LIFTED_FILE)
    /// Lets an ordinary kernel use a scalar as its value.
    operator T() const { return get(); }
#else
    /// \private
    ORIME_REFUSE("a scalar stays on the device: call .get() to wait for its value")
    explicit operator bool() const;
#endif

private:
    friend struct detail::access;

    template <class Source>
    scalar& assign(const Source& source) {
        if constexpr (detail::is_lifted_file) {
            if (detail::orime_in_kernel()) {
                value_in_kernel_ = detail::call_in_kernel<detail::same_value, T>(source);
                return *this;
            }
        }
        if constexpr (detail::device_value<T>)
            submit(detail::scalar_request<detail::same_value, T>(storage_, source));
        else if constexpr (detail::is_scalar<Source>)
            detail::copy_contents(source.storage_, storage_);
        else
            ::new (detail::write_on_host(*storage_)) T(source);
        return *this;
    }

    /// It is null in a scalar that a kernel has made, which holds its value in the next member.
    std::shared_ptr<detail::storage> storage_ =
        detail::orime_in_kernel() ? nullptr : detail::make_scalar_storage(sizeof(T));
    T value_in_kernel_ = {};
};

/// Exchanges the values of two scalars, without waiting for them.
template <class T>
void swap(scalar<T>& a, scalar<T>& b) {
    const scalar<T> old = a;
    a = b;
    b = old;
}

// The operators of scalars, which the comment of the class describes.
#define ORIME_UNARY(symbol, name)                                                                                      \
    namespace detail {                                                                                                 \
    struct name##_operator {                                                                                           \
        auto operator()(const auto& a) const { return symbol a; }                                                      \
    };                                                                                                                 \
    }                                                                                                                  \
    template <detail::numeric T>                                                                                       \
    auto operator symbol(const scalar<T>& a) {                                                                         \
        return detail::call_on_device<detail::name##_operator>(a);                                                     \
    }
ORIME_UNARY(-, negate)
ORIME_UNARY(~, bit_not)
ORIME_UNARY(!, logical_not)
#undef ORIME_UNARY

#define ORIME_BINARY(symbol, name, expression)                                                                         \
    namespace detail {                                                                                                 \
    struct name##_operator {                                                                                           \
        auto operator()(const auto& a, const auto& b) const { return expression; }                                     \
    };                                                                                                                 \
    }                                                                                                                  \
    template <class A, class B>                                                                                        \
        requires detail::scalar_operands<A, B>                                                                         \
    auto operator symbol(const A& a, const B& b) {                                                                     \
        return detail::call_on_device<detail::name##_operator>(a, b);                                                  \
    }
#define ORIME_COMPOUND(symbol, name, expression)                                                                       \
    ORIME_BINARY(symbol, name, expression)                                                                             \
    template <detail::numeric T, class B>                                                                              \
        requires detail::scalar_operands<scalar<T>, B>                                                                 \
    scalar<T>& operator symbol##=(scalar<T>& a, const B & b) {                                                         \
        if constexpr (detail::is_lifted_file)                                                                          \
            if (detail::orime_in_kernel()) return a = detail::call_in_kernel<detail::name##_operator, T>(a, b);        \
        submit(detail::scalar_request<detail::name##_operator, T>(detail::access::storage_of(a), a, b));               \
        return a;                                                                                                      \
    }

namespace detail {

/// Two conditions give a condition, where C++ gives an int, so that `done = a | b` keeps its type.
template <class A, class B, class Result>
auto keep_condition(const Result& result) {
    if constexpr (std::same_as<plain<A>, bool> && std::same_as<plain<B>, bool>)
        return convert<bool>(result);
    else
        return result;
}

} // namespace detail

ORIME_COMPOUND(+, add, a + b)
ORIME_COMPOUND(-, subtract, a - b)
ORIME_COMPOUND(*, multiply, (a * b))
ORIME_COMPOUND(/, divide, a / b)
ORIME_COMPOUND(%, remainder, a % b)
ORIME_COMPOUND(<<, shift_left, a << b)
ORIME_COMPOUND(>>, shift_right, a >> b)
ORIME_COMPOUND(&, bit_and, (keep_condition<decltype(a), decltype(b)>(a & b)))
ORIME_COMPOUND(|, bit_or, (keep_condition<decltype(a), decltype(b)>(a | b)))
ORIME_COMPOUND(^, bit_xor, (keep_condition<decltype(a), decltype(b)>(a ^ b)))
ORIME_BINARY(<, less, a < b)
ORIME_BINARY(<=, less_equal, a <= b)
ORIME_BINARY(>, greater, a > b)
ORIME_BINARY(>=, greater_equal, a >= b)
ORIME_BINARY(==, equal, a == b)
ORIME_BINARY(!=, not_equal, a != b)
ORIME_BINARY(&&, logical_and, select(a, convert<bool>(b), false))
ORIME_BINARY(||, logical_or, select(a, true, convert<bool>(b)))
#undef ORIME_COMPOUND
#undef ORIME_BINARY

} // namespace orime

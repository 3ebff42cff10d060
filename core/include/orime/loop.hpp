// Parallel loops: orime::loop(extents...), then clauses, then run or a reduction.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/reduction_kernel.hpp>
#include <orime/op.hpp>
#include <orime/range.hpp>
#include <orime/scalar.hpp>

#include <string_view>

namespace orime {
namespace detail {

/// A generic lambda. That it captures nothing is checked apart, for the sake of the message.
template <class T>
concept kernel = std::is_class_v<T>;

template <class Kernel>
constexpr bool captures_nothing() {
    constexpr bool stateless = std::is_empty_v<Kernel> && std::is_default_constructible_v<Kernel>;
    static_assert(stateless, "a kernel captures nothing: open it with [], and pass what it needs through .with(...)");
    return stateless;
}

template <class T>
struct result_cells {
    result_cell cell{make_scalar_storage(sizeof(T))};

    void append(std::vector<operand>& operands) const { scalar_form<T>::append(operands, cell.contents); }
    [[nodiscard]] scalar<T> scalars() const { return scalar<T>(cell); }
};

template <class... Ts>
struct result_cells<std::tuple<Ts...>> {
    std::tuple<result_cells<Ts>...> members;

    void append(std::vector<operand>& operands) const {
        std::apply([&](const auto&... each) { (each.append(operands), ...); }, members);
    }
    [[nodiscard]] std::tuple<scalar<Ts>...> scalars() const {
        return std::apply([](const auto&... each) { return std::tuple<scalar<Ts>...>(each.cell...); }, members);
    }
};

/// A loop with its clauses so far. It can be kept and used again while its arguments' memory stays in place.
template <class Space, class... Forms>
class [[nodiscard]] loop_builder {
public:
    explicit loop_builder(step work) : work_(std::move(work)) {}

    /// The name appears in errors, and on the device's kernel.
    loop_builder named(std::string_view label) const {
        loop_builder next = *this;
        next.work_.label = label;
        return next;
    }

    loop_builder on(const device& target) const {
        loop_builder next = *this;
        next.work_.device = access::state(target);
        return next;
    }

    template <loop_argument... Arguments>
    loop_builder<Space, Forms..., form_of<Arguments>...> with(Arguments&&... arguments) const {
        step work = work_;
        work.operands.reserve(form_list<Forms..., form_of<Arguments>...>::width);
        (form_of<Arguments>::append(work.operands, arguments), ...);
        return loop_builder<Space, Forms..., form_of<Arguments>...>(std::move(work));
    }

    template <kernel Kernel>
    void run(Kernel /*kernel*/, source_line source = source_line()) const {
        if constexpr (captures_nothing<Kernel>()) submit(finish(loop_kernel<Kernel, Space, Forms...>::code, source));
    }

    template <kernel Kernel>
    auto sum(Kernel kernel, source_line source = source_line()) const {
        return reduce(op::sum, kernel, source);
    }
    template <kernel Kernel>
    auto min(Kernel kernel, source_line source = source_line()) const {
        return reduce(op::min, kernel, source);
    }
    template <kernel Kernel>
    auto max(Kernel kernel, source_line source = source_line()) const {
        return reduce(op::max, kernel, source);
    }

    /// Gives a scalar or, if the kernel returns a std::tuple, a tuple of scalars.
    template <reduction_operation Given, kernel Kernel>
    auto reduce(const Given& given, Kernel /*kernel*/, source_line source = source_line()) const {
        if constexpr (captures_nothing<Kernel>()) {
            using value = typename Space::template result_of<Kernel, decltype(Forms::native(nullptr))...>;
            static_assert(
                requires { parts<value>::count; },
                "a reduction's kernel returns a number, a record, or a std::tuple of them, by value");
            auto operation = operation_for<value>(given);
            auto identity = operation.template identity<value>();
            using result = decltype(identity);
            using reduction = reduction_kernel<Kernel, decltype(operation), result, Space, Forms...>;

            step work = finish(reduction::code, source);
            if constexpr (requires { given.start; })
                if (!reduction::is_identity(identity)) refuse_identity(work);
            const result_cells<result> cells;
            value_form<result>::append(work.operands, identity);
            cells.append(work.operands);
            submit(work);
            return cells.scalars();
        }
    }

    /// `combine` is a generic lambda that captures nothing, and must be associative and commutative.
    template <class Identity, kernel Combine, kernel Kernel>
    requires(element<Identity> || (is_tuple<Identity> && !reduction_operation<Identity>)) auto reduce(
        const Identity& identity, Combine /*combine*/, Kernel kernel, source_line source = source_line()) const {
        if constexpr (captures_nothing<Combine>())
            return reduce(custom_operation<Identity, Combine>{{}, identity}, kernel, source);
    }

private:
    step finish(kernel_code& code, source_line source) const {
        step work = work_;
        work.code = &code;
        work.source = source;
        return work;
    }

    step work_;
};

template <std::integral Count>
extent to_extent(Count count) {
    // An unsigned count that has wrapped around must be reported as too large, and not pass for negative.
    const bool too_large = std::is_unsigned_v<Count> && static_cast<std::int64_t>(count) < 0;
    return {0, too_large ? INT64_MAX : static_cast<std::int64_t>(count), 1};
}
template <bool Stepped>
extent to_extent(const plain_range<Stepped>& range) {
    return {range.first, range.last, range.step};
}

/// A count or an orime::range.
template <class T>
concept loop_extent = requires(const T& given) {
    to_extent(given);
};

} // namespace detail

/// The last extent varies fastest. Iterations must not depend on each other.
template <detail::loop_extent... Extents>
requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_loop_rank) auto loop(const Extents&... extents) {
    using last = std::tuple_element_t<sizeof...(Extents) - 1, std::tuple<Extents...>>;
    using space = detail::index_space<sizeof...(Extents), std::same_as<last, detail::plain_range<true>>>;
    return detail::loop_builder<space>(detail::step{.extents = {detail::to_extent(extents)...}});
}

} // namespace orime

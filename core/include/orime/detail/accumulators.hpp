// Adapts a reduction's kernel that updates variables, as in OpenMP and Kokkos, to one that returns its contribution.
#pragma once

#include <orime/detail/ordinary_kernel.hpp>
#include <orime/op.hpp>

namespace orime::detail {

template <class Parameter>
concept accumulator = std::is_lvalue_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>;

/// The kernel's first `Leading` parameters are its gang and its indices, and it has more.
template <class Kernel, std::size_t Leading>
concept has_accumulators = ordinary_kernel<Kernel> && (parameters_of<Kernel>::size > Leading);

template <class Kernel, class Given, std::size_t Leading, class = std::make_index_sequence<Leading>,
          class = std::make_index_sequence<parameters_of<Kernel>::size - Leading>>
struct accumulating;

template <class Kernel, class Given, std::size_t Leading, std::size_t... Index, std::size_t... Later>
struct accumulating<Kernel, Given, Leading, std::index_sequence<Index...>, std::index_sequence<Later...>> {
    template <std::size_t K>
    using parameter = typename parameters_of<Kernel>::template at<K>;
    using several = std::tuple<std::remove_cvref_t<parameter<Leading + Later>>...>;
    using value = std::conditional_t<sizeof...(Later) == 1, std::tuple_element_t<0, several>, several>;

    static_assert((accumulator<parameter<Leading + Later>> && ...),
                  "a reduction's kernel takes one integer for each extent, and then only accumulators, by reference, "
                  "as in [&](int i, double& total)");
    static_assert(
        requires(const Kernel& own, parameter<Index>... indices, parameter<Leading + Later>... totals) {
            { own(indices..., totals...) } -> std::same_as<void>;
        }, "a kernel that takes accumulators returns nothing, and is mutable only inside orime::firstprivate");
    static_assert(
        requires(const Given& own) { static_cast<value>(operation_for<value>(own).template identity<value>()); },
        "argmin and argmax take no accumulator: return the value to compare");

    Kernel kernel; ///< The lifter finds the names of the captures in a wrapper's first member.
    Given given;

    value operator()(parameter<Index>... indices) const {
        several accumulators(static_cast<value>(operation_for<value>(given).template identity<value>()));
        kernel(indices..., std::get<Later>(accumulators)...);
        return value(std::get<Later>(accumulators)...);
    }
};

} // namespace orime::detail

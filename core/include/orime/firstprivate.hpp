/// \file
/// Gives each iteration its own copies of some variables, as OpenMP's `firstprivate` clause does for each thread.
#pragma once

#include <orime/detail/ordinary_kernel.hpp>

namespace orime {
namespace detail {

template <class Kernel, class Parameters = parameters_of<Kernel>>
struct copied_for_each_iteration;

template <class Kernel, class... Parameters>
struct copied_for_each_iteration<Kernel, type_list<Parameters...>> {
    Kernel original; ///< The lifter finds the names of the captures in a wrapper's first member.

    auto operator()(Parameters... given) const { return Kernel(original)(given...); }
};

} // namespace detail

/// Makes a kernel of a `mutable` lambda. Each iteration starts with its own copy of the numbers that the lambda
/// captures by value, and may change them. The variables outside stay as they are.
///
///     double t = 0;
///     orime::loop(n).run(orime::firstprivate([&, t](int i) mutable { t = 2 * x[i]; y[i] = t * t; }));
template <detail::ordinary_kernel Kernel>
[[nodiscard]] detail::copied_for_each_iteration<Kernel> firstprivate(const Kernel& kernel) {
    return {kernel};
}

} // namespace orime

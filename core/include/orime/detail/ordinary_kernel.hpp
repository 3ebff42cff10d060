// Wraps an ordinary kernel in the functions at which the lifter starts, and hands what it made to the runtime.
#pragma once

#include <orime/detail/lifted_kernel.hpp>
#include <orime/detail/reflection.hpp>
#include <orime/ordinary_gang.hpp>
#include <orime/scalar.hpp>

#include <limits>
#include <span>

namespace orime::detail {

/// The parameters of an ordinary kernel have plain types, so its call operator is no template.
template <class Kernel>
concept ordinary_kernel = requires { &Kernel::operator(); };

enum class kernel_role { loop, reduction, scan };

/// The lifter replaces each call by the address of its result. `signed_indices` has a bit for each dimension.
extern "C" lifted_kernel* orime_lifted_kernel(type_witness body, type_witness combine, type_witness closure,
                                              type_witness result, kernel_role role, bool is_stepped, int gang_rank,
                                              unsigned signed_indices, int first_lanes, int second_lanes,
                                              int third_lanes) noexcept;

/// Sets the loop's code, and replaces the arguments of with() by the operands that the kernel has captured.
/// Throws input_error for a pointer into unknown memory, or for an index that its type cannot hold.
void add_lifted_operands(loop_request& work, lifted_kernel& kernel, const void* closure);

/// Says where one member of a reduction's identity lies, and which scalar receives that member of the result.
struct result_member {
    const std::byte* identity;
    std::size_t bytes;
    std::shared_ptr<storage> cell;
};

/// Appends a reduction's identity and results. Throws input_error if a user's identity is not neutral.
void add_lifted_results(loop_request& work, const void* identity, std::span<const result_member> members,
                        bool is_users_identity);

/// Holds the value of each gang of a reduction, until a second loop reduces them.
template <class T>
struct gang_values {
    static_assert(number<T>, "in a reduction, a gang returns a number");

    std::int64_t count;
    std::shared_ptr<storage> row = make_row_storage(count, sizeof(T), "the values of gangs");

    explicit gang_values(std::int64_t gangs) : count(gangs) {}

    T& operator[](std::int64_t k) const {
        return *static_cast<T*>(
            orime_array_element(witness_of<T>(), 1, fixed_layout::aos, &row, &count, k, 0, 0, 0, 0, 0));
    }
};

template <class Result, class Kernel, class... Parameters, bool IsNoexcept>
type_list<Parameters...> declared_parameters(Result (Kernel::*)(Parameters...) const noexcept(IsNoexcept));
template <class Result, class Kernel, class... Parameters, bool IsNoexcept>
type_list<Parameters...> declared_parameters(Result (Kernel::*)(Parameters...) noexcept(IsNoexcept));

template <ordinary_kernel Kernel>
using parameters_of = decltype(declared_parameters(&Kernel::operator()));

template <class... Parameters>
type_list<std::remove_cvref_t<Parameters>...> as_values(type_list<Parameters...>);

template <class... Indices>
type_list<Indices...> without_gang(type_list<Indices...>);
template <class... Indices>
type_list<Indices...> without_gang(type_list<gang, Indices...>);

/// A tuple's references, and scalars, become plain values.
template <class T>
auto result_value(const T& returned) {
    if constexpr (is_tuple<T>)
        return std::apply([](const auto&... each) { return std::make_tuple(result_value(each)...); }, returned);
    else
        return value_of(returned);
}

template <class Kernel, class Space, class Gang,
          class Indices = decltype(without_gang(as_values(parameters_of<Kernel>{})))>
class ordinary_launch;

template <class Kernel, class Space, class Gang, class... Indices>
class ordinary_launch<Kernel, Space, Gang, type_list<Indices...>> {
    static_assert(is_lifted_file || sizeof(Kernel) == 0,
                  "a kernel whose indices have plain types needs Orime's lifter: in CMake, name this file in "
                  "orime_kernel_sources, and otherwise compile it with orime-c++");
    static_assert(sizeof...(Indices) == Space::rank && (integer<Indices> && ...),
                  "an ordinary kernel takes one integer for each extent of its loop, and captures all else");
    static_assert(std::is_invocable_v<const Kernel&, Indices...> ||
                      std::is_invocable_v<const Kernel&, gang, Indices...>,
                  "a kernel cannot be mutable, since its iterations would race: declare the variable inside it, "
                  "or give each iteration its own copy with orime::firstprivate");
    static_assert(Gang::rank > 0 != std::is_invocable_v<Kernel&, Indices...>,
                  "a kernel takes an orime::gang before its indices if, and only if, its loop has .gangs(...)");

    static decltype(auto) call(const Kernel& kernel, Indices... indices) {
        if constexpr (Gang::rank == 0)
            return kernel(indices...);
        else
            return kernel(gang(Gang{}), indices...);
    }
    static auto item(const Kernel& kernel, Indices... indices) {
        if constexpr (!std::is_void_v<decltype(call(kernel, indices...))>)
            return result_value(call(kernel, indices...));
    }

public:
    using value = decltype(item(std::declval<const Kernel&>(), Indices{}...));

    static void add_loop(loop_request& work, const Kernel& kernel) {
        add<kernel_role::loop, char, run_item, nullptr>(work, kernel);
    }
    template <class T>
    static void add_scan(loop_request& work, const Kernel& kernel) {
        add<kernel_role::scan, T, scan_item<T>, nullptr>(work, kernel);
    }
    template <class Operation, class Result>
    static void add_reduction(loop_request& work, const Kernel& kernel) {
        add<kernel_role::reduction, Result, reduce_item<Operation, Result>, combine<Operation, Result>>(work, kernel);
    }

    /// Returns a kernel that stores each gang's value in place of returning it.
    template <class Values>
    static auto storing_to(const Values& values, const Kernel& kernel) {
        return [&](gang /*lanes*/, Indices... indices) { values[orime_position()] = item(kernel, indices...); };
    }

private:
    static void run_item(const Kernel& kernel, char* /*result*/, Indices... indices) { call(kernel, indices...); }

    template <class T>
    static void scan_item(const Kernel& kernel, T* result, Indices... indices) {
        *result = cast<T>(item(kernel, indices...));
    }

    template <class Operation, class Result>
    static void reduce_item(const Kernel& kernel, Result* result, Indices... indices) {
        const std::int64_t all[] = {static_cast<std::int64_t>(indices)...};
        const std::int64_t label = Space::rank == 1 ? all[0] : orime_position();
        ::new (result) Result(static_cast<Result>(Operation::lift(item(kernel, indices...), label)));
    }

    template <class Operation, class Result>
    static void combine(const Result& a, const Result& b, Result* result) {
        ::new (result) Result(static_cast<Result>(Operation::combine(a, b)));
    }

    static constexpr unsigned signed_indices = [] {
        unsigned bits = 0;
        unsigned next = 1;
        ((bits |= std::is_signed_v<arithmetic_t<Indices>> ? next : 0, next *= 2), ...);
        return bits;
    }();

    template <std::size_t Dimension>
    static constexpr int known_lanes = Dimension < Gang::known.size() ? static_cast<int>(Gang::known[Dimension]) : 0;

    template <kernel_role Role, class Result, auto Body, auto Combine>
    static void add(loop_request& work, const Kernel& kernel) {
        constexpr auto combine_or_body = [] {
            if constexpr (Role == kernel_role::reduction)
                return Combine;
            else
                return Body;
        }();
        // The lifter reads these arguments before anything is inlined, so they must be constants.
        lifted_kernel* lifted = orime_lifted_kernel(
            reinterpret_cast<type_witness>(Body), reinterpret_cast<type_witness>(combine_or_body),
            reinterpret_cast<type_witness>(&next_after<Kernel>), reinterpret_cast<type_witness>(&next_after<Result>),
            Role, Space::is_stepped, Gang::rank, signed_indices, known_lanes<0>, known_lanes<1>, known_lanes<2>);
        add_lifted_operands(work, *lifted, std::addressof(kernel));
    }
};

} // namespace orime::detail

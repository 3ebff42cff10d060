/// \file
/// Printing from a kernel.
#pragma once

#include <orime/detail/markers.hpp>
#include <orime/detail/value.hpp>

#include <initializer_list>
#include <string_view>

namespace orime {
namespace detail {

inline constexpr std::size_t max_printed_values = 8;

/// A number: its bits or, while tracing, its name.
struct printed_value {
    number_type type;
    std::uint64_t bits;
    value_id id = no_value;
};

/// Prints at once or, while tracing, records the statements that leave the values for the host.
void print_values(std::string_view format, std::initializer_list<printed_value> values);

template <kernel_number Value>
printed_value to_printed(const Value& value) {
    if constexpr (traced<Value>)
        return {type_of<plain<Value>>, 0, value.id()};
    else
        return {type_of<Value>, to_bits(value)};
}

} // namespace detail

/// Prints up to 8 numbers from a kernel to standard output, in the syntax of `std::format`, and adds no newline. The
/// loop then waits for its device, and its iterations print in any order. CUDA, HIP and OpenCL keep 65,536 calls of a
/// launch.
/// \code
/// orime::loop(3).with(x).run([](auto i, auto x) { orime::print("x[{}] = {:.2f}\n", i, x[i]); });
/// \endcode
/// \throws kernel_error at the launch, if the format does not suit the values.
template <detail::kernel_number... Values>
void print(std::string_view format, Values... values) {
    static_assert(sizeof...(Values) <= detail::max_printed_values, "orime::print takes at most 8 values");
    if constexpr (!(detail::traced<Values> || ...)) {
        if (detail::orime_in_kernel()) {
            (detail::orime_print_value(detail::type_of<Values>, detail::to_bits(values)), ...);
            return detail::orime_print(format.data());
        }
    }
    detail::print_values(format, {detail::to_printed(values)...});
}

} // namespace orime

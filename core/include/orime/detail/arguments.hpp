// How each kind of loop argument becomes operands, and comes back as a kernel's parameter in either form.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/function_object.hpp>
#include <orime/detail/parts.hpp>
#include <orime/detail/step.hpp>
#include <orime/detail/views.hpp>

namespace orime::detail {

template <class T>
ORIME_INLINE inline T* address(const slot& place) {
    return static_cast<T*>(static_cast<void*>(static_cast<std::byte*>(place.buffer) + place.bits));
}

template <class T>
auto traced_parameters(parameter_kind kind) {
    return parts<T>::build([kind]<class Part>(Part) {
        return kernel_value<typename Part::type>(defined_by{trace::parameter(kind, type_of<typename Part::type>)});
    });
}

template <class T>
struct value_form {
    static constexpr std::size_t width = parts<T>::count;

    static void append(std::vector<operand>& operands, const T& value) {
        parts<T>::visit(value, [&](auto, auto number) { operands.push_back({to_bits(number)}); });
    }
    static auto traced() { return traced_parameters<T>(parameter_kind::number); }
    ORIME_INLINE static T native(const slot* slots) {
        return parts<T>::build([slots]<class Part>(Part)
                                   ORIME_INLINE { return from_bits<typename Part::type>(slots[Part::ordinal].bits); });
    }
};

template <class T>
struct scalar_form {
    static constexpr std::size_t width = parts<T>::count;

    static void append(std::vector<operand>& operands, const std::shared_ptr<storage>& cell) {
        parts<T>::visit(T{}, [&]<class Part>(Part, auto) { operands.push_back({Part::offset, nullptr, cell}); });
    }
    static void append(std::vector<operand>& operands, const scalar<T>& source) {
        append(operands, access::storage_of(source));
    }
    static auto traced() { return traced_parameters<T>(parameter_kind::scalar); }
    ORIME_INLINE static T native(const slot* slots) {
        return parts<T>::build([slots]<class Part>(Part)
                                   ORIME_INLINE { return *address<typename Part::type>(slots[Part::ordinal]); });
    }
};

/// Arrays and the user's own memory share this form, and so a kernel's compiled code.
template <class T, int Rank, class Dimensions = std::make_index_sequence<static_cast<std::size_t>(Rank)>>
struct array_form;

template <class T, int Rank, std::size_t... Dimension>
struct array_form<T, Rank, std::index_sequence<Dimension...>> {
    using element = std::remove_const_t<T>;
    static_assert(number<element>, "an array's elements must be bool, integers, float or double");
    static constexpr std::size_t width = 1 + sizeof...(Dimension);

    template <class Layout>
    static void append(std::vector<operand>& operands, const array<element, Layout, Rank>& source) {
        operands.push_back({0, nullptr, access::storage_of(source)});
        (operands.push_back({to_bits(source.extent(Dimension))}), ...);
    }
    static void append(std::vector<operand>& operands, const shaped_range<T, Rank>& source) {
        operands.push_back({source.elements.size_bytes(), const_cast<element*>(source.elements.data())});
        (operands.push_back({to_bits(source.shape.extents[Dimension])}), ...);
    }
    static void append(std::vector<operand>& operands, std::span<T> source) {
        append(operands, shaped_range<T, Rank>{source, shape(source.size())});
    }

    static auto traced() {
        const auto extent = [](std::size_t) { return value_form<std::int64_t>::traced(); };
        return view<T, Rank, traced_elements>{{trace::array_parameter(type_of<element>)}, extent(Dimension)...};
    }
    ORIME_INLINE static auto native(const slot* slots) {
        return view<T, Rank, native_elements>({address<T>(slots[0])},
                                              from_bits<std::int64_t>(slots[1 + Dimension].bits)...);
    }
};

// Overloads that only name the form of an argument.
template <device_value T>
value_form<T> form_for(const T&);
template <class T>
scalar_form<T> form_for(const scalar<T>&);
template <class T, class Layout, int Rank>
array_form<T, Rank> form_for(array<T, Layout, Rank>&);
template <class T, class Layout, int Rank>
array_form<const T, Rank> form_for(const array<T, Layout, Rank>&);
template <class T, int Rank>
array_form<T, Rank> form_for(const shaped_range<T, Rank>&);
template <lasting_host_range Range>
array_form<element_of<Range>, 1> form_for(Range&&);

/// A number, a scalar, an array, or contiguous memory that is not a temporary container.
template <class T>
concept loop_argument = requires {
    form_for(std::declval<T>());
};

template <loop_argument T>
using form_of = decltype(form_for(std::declval<T>()));

/// The arguments of one kernel.
template <class... Forms>
struct form_list {
    static constexpr std::size_t width = (Forms::width + ... + 0);

    template <class Function>
    static auto with_traced(const Function& function) {
        const std::tuple<decltype(Forms::traced())...> arguments{Forms::traced()...}; // Braces fix the order.
        return std::apply(function, arguments);
    }

    template <class Function>
    ORIME_INLINE static auto with_native(const slot* slots, const Function& function) {
        return with_native(slots, function, std::index_sequence_for<Forms...>{});
    }

private:
    template <class Function, std::size_t... K>
    ORIME_INLINE static auto with_native([[maybe_unused]] const slot* slots, const Function& function,
                                         std::index_sequence<K...>) {
        return function(Forms::native(slots + sum_of_first<K, Forms::width...>)...);
    }
};

/// Calls a kernel with copies of its own, so that a change to a parameter stays within one iteration.
template <class Kernel, class... Arguments>
ORIME_INLINE inline auto call_kernel(Arguments... arguments) {
    return Kernel{}(arguments...);
}

template <class T, class Value>
void trace_results(const Value& value) {
    parts<T>::visit(value, []<class Part>(Part, const auto& number) {
        trace::emit(opcode::result, type_of<typename Part::type>, id_as<typename Part::type>(number));
    });
}

template <class T>
ORIME_INLINE inline void store_results(const slot* places, const T& value) {
    parts<T>::visit(value, [places]<class Part>(Part, auto number)
                               ORIME_INLINE { *address<typename Part::type>(places[Part::ordinal]) = number; });
}

} // namespace orime::detail

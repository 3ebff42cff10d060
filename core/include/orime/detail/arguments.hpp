// The adapters between a loop's arguments and its kernel's parameters. An adapter's describe() fills in the `width`
// blank operands of an argument, and its traced() and native() rebuild the parameter for each form of the kernel.
#pragma once

#include <orime/detail/array_adapters.hpp>
#include <orime/detail/function_object.hpp>
#include <orime/detail/inlined_call.hpp>
#include <orime/detail/loop_request.hpp>
#include <orime/detail/parts.hpp>

namespace orime::detail {

template <class T>
auto traced_parameters(parameter_kind kind) {
    return parts<T>::build([kind]<class Part>(Part) {
        return kernel_value<typename Part::type>(defined_by{trace::parameter(kind, type_of<typename Part::type>)});
    });
}

template <class T>
struct value_adapter {
    static constexpr std::size_t width = parts<T>::count;

    static void describe(operand* own, const T& value) {
        parts<T>::visit(value, [&]<class Part>(Part, auto number) { own[Part::ordinal].bits = to_bits(number); });
    }
    static auto traced() { return traced_parameters<T>(parameter_kind::number); }
    ORIME_INLINE static T native(const kernel_arg* args) {
        return parts<T>::build([args]<class Part>(Part)
                                   ORIME_INLINE { return from_bits<typename Part::type>(args[Part::ordinal].bits); });
    }
};

template <class T>
struct scalar_adapter {
    static constexpr std::size_t width = parts<T>::count;

    static void describe(operand* own, const std::shared_ptr<storage>& cell) {
        parts<T>::visit(T{}, [&]<class Part>(Part, auto) { own[Part::ordinal] = {Part::offset, nullptr, cell}; });
    }
    static void describe(operand* own, const scalar<T>& source) { describe(own, access::storage_of(source)); }
    static auto traced() { return traced_parameters<T>(parameter_kind::scalar); }
    ORIME_INLINE static T native(const kernel_arg* args) {
        return parts<T>::build([args]<class Part>(Part)
                                   ORIME_INLINE { return *address<typename Part::type>(args[Part::ordinal]); });
    }
};

template <class T, class Members, class... Adapters>
struct bundle_adapter;

/// Adapts a record of ranges by passing each member as an argument.
template <class T, std::size_t... K, class... Adapters>
struct bundle_adapter<T, std::index_sequence<K...>, Adapters...> {
    static constexpr std::size_t width = (Adapters::width + ...);

    template <class Source>
    static void describe(operand* own, Source& source) {
        (Adapters::describe(own + sum_of_first<K, Adapters::width...>, member<T, K>(source)), ...);
    }
    static auto traced() { return rebound_record<T, decltype(Adapters::traced())...>{Adapters::traced()...}; }
    ORIME_INLINE static auto native(const kernel_arg* args) {
        return rebound_record<T, decltype(Adapters::native(args))...>{
            Adapters::native(args + sum_of_first<K, Adapters::width...>)...};
    }
};

template <addressing Kind, class T, class Members, class... Adapters>
struct addressed<Kind, bundle_adapter<T, Members, Adapters...>> {
    using type = bundle_adapter<T, Members, with_addressing<Kind, Adapters>...>;
};

template <class Given, class Members = members<std::remove_cvref_t<Given>>>
struct adapter_of_bundle;

/// See subview.hpp.
template <class T>
concept viewed_part = requires { typename T::orime_whole; };
template <viewed_part View>
struct adapter_of_view;

// These overloads are never defined. Their return types map each kind of argument to its adapter.
template <device_value T>
value_adapter<T> adapter_for(const T&);
template <class T>
scalar_adapter<T> adapter_for(const scalar<T>&);
template <class T, class Layout, int Rank>
array_adapter<T, Rank, Layout> adapter_for(array<T, Layout, Rank>&);
template <class T, class Layout, int Rank>
array_adapter<const T, Rank, Layout> adapter_for(const array<T, Layout, Rank>&);
template <class T, int Rank>
array_adapter<T, Rank> adapter_for(const shaped_range<T, Rank>&);
template <class T>
array_adapter<T, 1> adapter_for(const device_span<T>&);
template <class T>
row_adapter<T> adapter_for(const raw_row<T>&);
template <viewed_part View>
typename adapter_of_view<View>::type adapter_for(const View&);
template <lasting_host_range Range>
    requires(!any_record<std::remove_cvref_t<Range>>)
array_adapter<element_of<Range>, 1> adapter_for(Range&&);
template <bundle Given>
typename adapter_of_bundle<Given>::type adapter_for(Given&&);

/// A number, a record, a scalar, an array, or contiguous memory that is not a temporary container.
template <class T>
concept loop_argument = requires { adapter_for(std::declval<T>()); };

template <loop_argument T>
using adapter_of = decltype(adapter_for(std::declval<T>()));

template <class Given, std::size_t... K>
struct adapter_of_bundle<Given, std::index_sequence<K...>> {
    using whole = std::remove_cvref_t<Given>;
    static_assert((loop_argument<decltype(member<whole, K>(std::declval<Given>()))> && ...),
                  "a temporary record may not own its ranges: give it a name, or make its fields std::span");
    using type = bundle_adapter<whole, std::index_sequence<K...>,
                                adapter_of<decltype(member<whole, K>(std::declval<Given>()))>...>;
};

/// The adapters of all the arguments of one kernel.
template <class... Adapters>
struct adapter_list {
    static constexpr std::size_t width = (Adapters::width + ... + 0);

    template <class Function>
    static auto with_traced(const Function& function) {
        // Braces fix the order of evaluation.
        const std::tuple<decltype(Adapters::traced())...> arguments{Adapters::traced()...};
        return std::apply(function, arguments);
    }

    template <class Function>
    ORIME_INLINE static auto with_native(const kernel_arg* args, const Function& function) {
        return with_native(args, function, std::index_sequence_for<Adapters...>{});
    }

private:
    template <class Function, std::size_t... K>
    ORIME_INLINE static auto with_native([[maybe_unused]] const kernel_arg* args, const Function& function,
                                         std::index_sequence<K...>) {
        return function(Adapters::native(args + sum_of_first<K, Adapters::width...>)...);
    }
};

/// Appends the operands of one argument for each adapter.
template <class... Adapters, class... Arguments>
void append_operands(std::vector<operand>& operands, Arguments&&... arguments) {
    [[maybe_unused]] operand* next = add_blank_operands(operands, adapter_list<Adapters...>::width);
    ((Adapters::describe(next, arguments), next += Adapters::width), ...);
}

/// Returns a kernel's result with references to records turned into values.
template <class T>
ORIME_INLINE inline auto loaded(const T& result) {
    if constexpr (is_tuple<T>)
        return std::apply([](const auto&... each) ORIME_INLINE { return std::make_tuple(loaded(each)...); }, result);
    else if constexpr (requires { typename T::orime_value; })
        return load(result);
    else
        return result;
}

/// It is never inlined, so that is_provably_pure can examine the user's machine code apart from the library's.
template <class Kernel, class... Arguments>
[[gnu::noinline]] decltype(auto) call_traced(Arguments&... arguments) {
    return Kernel{}(arguments...);
}

template <class Kernel, class... Arguments>
decltype(auto) trace_kernel(Arguments&... arguments) {
#if defined(__code_model_small__) // In other code models, any 64-bit constant may be an address.
    trace::note_kernel(reinterpret_cast<const void*>(&call_traced<Kernel, Arguments...>));
#endif
    return call_traced<Kernel>(arguments...);
}

/// Passes the kernel copies of its arguments, so that a change to a parameter stays within one iteration.
template <class Kernel, class... Arguments>
ORIME_INLINE inline auto call_kernel(Arguments... arguments) {
    const auto call = [&]() ORIME_INLINE -> decltype(auto) {
        if constexpr ((traced<Arguments> || ...))
            return trace_kernel<Kernel>(arguments...);
        else
            return inlined_call(Kernel{}, arguments...);
    };
    if constexpr (std::is_void_v<decltype(call())>)
        call();
    else
        return loaded(call());
}

template <class T, class Value>
void trace_results(const Value& value) {
    parts<T>::visit(value, []<class Part>(Part, const auto& number) {
        trace::emit(opcode::result, type_of<typename Part::type>, id_as<typename Part::type>(number));
    });
}

template <class T>
ORIME_INLINE inline void store_results(const kernel_arg* places, const T& value) {
    parts<T>::visit(value, [places]<class Part>(Part, auto number)
                               ORIME_INLINE { *address<typename Part::type>(places[Part::ordinal]) = number; });
}

} // namespace orime::detail

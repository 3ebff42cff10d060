// Instantiates a scan's kernel twice: to trace it, and to run on the CPU. Both compute only the items' values, and the
// runtime adds those up.
#pragma once

#include <orime/detail/loop_kernel.hpp>
#include <orime/math.hpp>

namespace orime::detail {

template <class T>
concept scan_number = number<T> && !std::is_enum_v<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class Adapter>
struct scanned {};
template <scan_number T>
struct scanned<row_adapter<T>> {
    using type = T;
};

/// A writable one-dimensional array of 32- or 64-bit numbers.
template <class Given>
concept scan_output = requires { typename scanned<adapter_of<Given>>::type; };

template <class Kernel, scan_number T, class Space, class... Adapters>
struct scan_kernel {
    using arguments = adapter_list<Adapters...>;
    static constexpr std::size_t values_arg = header::size(Space::rank) + arguments::width + row_adapter<T>::width + 1;

    static void trace() {
        Space::with_traced([](const auto& /*position*/, const auto& /*label*/, const auto&... indices) {
            arguments::with_traced([&](const auto&... values) {
                row_adapter<T>::traced();
                trace_results<T>(cast<T>(call_kernel<Kernel>(indices..., values...)));
            });
        });
    }

    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        T* results = address<T>(args[values_arg]);
        arguments::with_native(args + header::size(Space::rank), [&](auto... values) ORIME_INLINE {
            const auto item = [results](std::int64_t offset, std::int64_t, const auto&... all)
                                  ORIME_INLINE { results[offset] = cast<T>(call_kernel<Kernel>(all...)); };
            Space::template for_each<Vectorise>(args, begin, end, item, values...);
        });
    }

    template <addressing Kind>
    using variant = scan_kernel<Kernel, T, Space, with_addressing<Kind, Adapters>...>;
    static inline kernel_code code{
        .rank = Space::rank, .trace = trace, .native = compile_each_addressing<variant, Kernel>(), .is_scan = true};
};

} // namespace orime::detail

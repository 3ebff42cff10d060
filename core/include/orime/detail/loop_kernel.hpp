// Instantiates a loop's kernel twice: once to trace it, and once to run on the CPU.
#pragma once

#include <orime/detail/arguments.hpp>
#include <orime/detail/native_variants.hpp>

#include <algorithm>

namespace orime::detail {

template <class Value>
ORIME_INLINE inline Value counted_from(const Value& value, std::int64_t origin) {
    if constexpr (strip_of<Value> != 1)
        return value.counted_from(origin);
    else
        return value;
}

template <int Rank, bool Stepped, class Outer = std::make_index_sequence<static_cast<std::size_t>(Rank - 1)>>
struct index_space;

/// Enumerates a loop's items in row-major order. Outer lists all dimensions but the last.
template <int Rank, bool Stepped, std::size_t... Outer>
struct index_space<Rank, Stepped, std::index_sequence<Outer...>> {
    static constexpr int rank = Rank;
    static constexpr bool is_stepped = Stepped;

    /// Calls function(position, label, indices...), where the label is what op::argmin reports.
    template <class Function>
    static void with_traced(const Function& function) {
        const auto next = [](std::size_t) { return value_adapter<std::int64_t>::traced(); };
        const kernel_value<std::int64_t> values[] = {next(0), next(Outer)..., next(0)};
        function(values[0], values[Rank == 1 ? 1 : 0], values[1 + Outer]..., values[Rank]);
    }

    /// Calls function(position - begin, label, indices..., values...) for the items in [begin, end).
    template <bool Vectorise, class Function, class... Values>
    ORIME_INLINE static void for_each(const kernel_arg* args, std::int64_t begin, std::int64_t end,
                                      const Function& function, const Values&... values) {
        begin += header_value(args, header::skipped);
        end += header_value(args, header::skipped);
        constexpr std::int64_t strip = std::max({std::int64_t{1}, strip_of<Values>...});
        if constexpr (Vectorise && Rank == 1 && !Stepped && strip > 1) {
            const std::int64_t first = header_value(args, header::first(0));
            by_strips<strip>(first + begin, first + end, function, values...);
        } else {
            row_walk<Rank, Stepped>::template by_rows<Vectorise>(args, begin, end, function, values...);
        }
    }

    /// Strip-mines the loop by aosoa blocks, within which the compiler can see that accesses are contiguous.
    template <std::int64_t Strip, class Function, class... Values>
    ORIME_INLINE static void by_strips(std::int64_t first, std::int64_t last, const Function& function,
                                       const Values&... values) {
        for (std::int64_t origin = first; origin < last;) {
            if (origin % Strip != 0 || last - origin < Strip) {
                function(origin - first, origin, origin, values...);
                ++origin;
                continue;
            }
            independent_loop<true>(Strip, [&](std::int64_t k) ORIME_INLINE {
                function(origin - first + k, origin + k, origin + k, counted_from(values, origin)...);
            });
            origin += Strip;
        }
    }

    /// The type that Kernel returns natively.
    template <class Kernel, class... Arguments>
    using result_of =
        decltype(call_kernel<Kernel>(std::int64_t{Outer}..., std::int64_t{}, std::declval<Arguments>()...));
};

template <class Kernel, class Space, class... Adapters>
struct loop_kernel {
    using arguments = adapter_list<Adapters...>;

    static void trace() {
        Space::with_traced([](const auto& /*position*/, const auto& /*label*/, const auto&... indices) {
            arguments::with_traced([&](const auto&... values) { call_kernel<Kernel>(indices..., values...); });
        });
    }

    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        arguments::with_native(args + header::size(Space::rank), [&](auto... values) ORIME_INLINE {
            const auto item = [](std::int64_t, std::int64_t, const auto&... all)
                                  ORIME_INLINE { call_kernel<Kernel>(all...); };
            Space::template for_each<Vectorise>(args, begin, end, item, values...);
        });
    }

    template <addressing Kind>
    using variant = loop_kernel<Kernel, Space, with_addressing<Kind, Adapters>...>;
    static inline kernel_code code{Space::rank, trace, compile_each_addressing<variant, Kernel>()};
};

} // namespace orime::detail

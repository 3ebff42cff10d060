// Instantiates a loop's kernel twice: once to trace it, and once to run on the CPU.
#pragma once

#include <orime/detail/arguments.hpp>
#include <orime/detail/native_variants.hpp>

#include <algorithm>

namespace orime::detail {

ORIME_INLINE inline std::int64_t header_value(const kernel_arg* args, int field) {
    return static_cast<std::int64_t>(args[field].bits);
}

/// Returns first + count * step. The arithmetic is unsigned, because the product may overflow although the sum fits.
ORIME_INLINE inline std::int64_t after_steps(std::int64_t first, std::int64_t count, std::int64_t step) {
    return static_cast<std::int64_t>(to_bits(first) + to_bits(count) * to_bits(step));
}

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
            by_rows<Vectorise>(args, begin, end, function, values...);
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

    template <bool Vectorise, class Function, class... Values>
    ORIME_INLINE static void by_rows(const kernel_arg* args, std::int64_t begin, std::int64_t end,
                                     const Function& function, const Values&... values) {
        constexpr int last = Rank - 1;
        std::int64_t at[static_cast<std::size_t>(Rank)];
        at[0] = begin;
        for (int d = last; d > 0; --d) {
            at[d] = at[0] % header_value(args, header::count(d));
            at[0] /= header_value(args, header::count(d));
        }
        const auto index = [&](int d) ORIME_INLINE {
            return after_steps(header_value(args, header::first(d)), at[d], header_value(args, header::step(d)));
        };
        const std::int64_t step = Stepped ? header_value(args, header::step(last)) : 1;
        for (std::int64_t position = begin; position < end;) {
            const std::int64_t row_rest = header_value(args, header::count(last)) - at[last];
            const std::int64_t count = row_rest < end - position ? row_rest : end - position;
            const std::int64_t indices[] = {index(Outer)..., index(last)};
            independent_loop<Vectorise>(count, [&](std::int64_t k) ORIME_INLINE {
                const std::int64_t inner = Stepped ? after_steps(indices[last], k, step) : indices[last] + k;
                function(position - begin + k, Rank == 1 ? inner : position + k, indices[Outer]..., inner, values...);
            });
            if constexpr (Rank == 1) return;
            position += count;
            at[last] += count;
            for (int d = last; d > 0 && at[d] == header_value(args, header::count(d)); --d) {
                at[d] = 0;
                ++at[d - 1];
            }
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

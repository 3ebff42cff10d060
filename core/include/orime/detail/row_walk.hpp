// Walks a loop's items on the CPU, with one vector loop for each run along the last dimension.
#pragma once

#include <orime/detail/kernel_args.hpp>

#include <utility>

namespace orime::detail {

/// Returns first + count * step. The arithmetic is unsigned, because the product may overflow although the sum fits.
ORIME_INLINE inline std::int64_t after_steps(std::int64_t first, std::int64_t count, std::int64_t step) {
    return static_cast<std::int64_t>(to_bits(first) + to_bits(count) * to_bits(step));
}

template <bool Vectorise, class Body>
ORIME_INLINE inline void independent_loop(std::int64_t count, const Body& body) {
    if constexpr (Vectorise) {
#pragma omp simd
        for (std::int64_t k = 0; k < count; ++k) body(k);
    } else {
        for (std::int64_t k = 0; k < count; ++k) body(k);
    }
}

template <int Rank, bool Stepped, class Outer = std::make_index_sequence<static_cast<std::size_t>(Rank - 1)>>
struct row_walk;

/// Outer lists all dimensions but the last.
template <int Rank, bool Stepped, std::size_t... Outer>
struct row_walk<Rank, Stepped, std::index_sequence<Outer...>> {
    /// Calls function(position - begin, label, indices..., values...) for the items in [begin, end).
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
};

} // namespace orime::detail

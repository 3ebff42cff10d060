// Instantiates the kernel of a loop over gangs twice: once to trace it, and once to run on the CPU.
#pragma once

#include <orime/detail/loop_kernel.hpp>
#include <orime/gang.hpp>

namespace orime::detail {

/// If Collects is true, the last argument does not go to the kernel. It is an array that stores each gang's result.
template <class Kernel, class Gang, bool Collects, class Space, class... Adapters>
struct gang_kernel {
    using arguments = adapter_list<Adapters...>;

    static void trace() {
        Space::with_traced([](const auto& position, const auto& /*label*/, const auto&... indices) {
            const auto gang = make_gang<lane_form::traced>([](std::size_t) { return traced_extent(); });
            arguments::with_traced([&](const auto&... values) { call(position, gang, indices..., values...); });
        });
    }

    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        const kernel_arg* operands = args + header::size(Space::rank);
        const auto gang = make_gang<(Vectorise ? lane_form::vectorised : lane_form::ordered)>([&](auto d) ORIME_INLINE {
            constexpr std::int64_t known = Gang::known[d.value];
            return known > 0 ? known : from_bits<std::int64_t>(operands[d].bits);
        });
        arguments::with_native(operands + Gang::rank, [&](auto... values) ORIME_INLINE {
            const auto item = [&](std::int64_t offset, std::int64_t, const auto&... all)
                                  ORIME_INLINE { call(begin + offset, gang, all...); };
            Space::template for_each<false>(args, begin, end, item, values...);
        });
    }

    template <addressing Kind>
    using variant = gang_kernel<Kernel, Gang, Collects, Space, with_addressing<Kind, Adapters>...>;
    static inline kernel_code code{.rank = Space::rank,
                                   .trace = trace,
                                   .native = compile_each_addressing<variant, Kernel>(),
                                   .gang_rank = Gang::rank};

private:
    template <lane_form Form, class Extent>
    ORIME_INLINE static team<Gang, Form> make_gang(const Extent& extent) {
        return [&]<std::size_t... D>(std::index_sequence<D...>) ORIME_INLINE {
            return team<Gang, Form>({extent(std::integral_constant<std::size_t, D>{})...}, 0);
        }(std::make_index_sequence<Gang::known.size()>{});
    }

    ORIME_INLINE static void call(const auto& position, const auto&... all) {
        if constexpr (Collects) {
            [&]<std::size_t... K>(const auto& tied, std::index_sequence<K...>) ORIME_INLINE {
                const auto result = call_kernel<Kernel>(std::get<K>(tied)...);
                std::get<sizeof...(K)>(tied)[position] = result;
            }(std::tie(all...), std::make_index_sequence<sizeof...(all) - 1>{});
        } else {
            call_kernel<Kernel>(all...);
        }
    }
};

/// Calls a gang's kernel without a gang argument, so that its native result type can be deduced.
template <class Kernel, class Gang>
struct with_gang {
    auto operator()(auto... all) const { return call_kernel<Kernel>(team<Gang, lane_form::ordered>({}, 0), all...); }
};

} // namespace orime::detail

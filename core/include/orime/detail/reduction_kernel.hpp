// Instantiates a reduction's kernel twice: once to trace it, and once to run on the CPU. The CPU walks the same tree as
// the kernels that core/lowering/reduction.cpp writes.
#pragma once

#include <orime/detail/loop_kernel.hpp>

namespace orime::detail {

/// Values of type T, stored as one array for each part.
template <class T>
struct columns {
    std::byte* first;
    std::int64_t column_bytes;

    template <class Part>
    [[nodiscard]] ORIME_INLINE typename Part::type& at(std::int64_t k) const {
        return static_cast<typename Part::type*>(
            static_cast<void*>(first + std::int64_t{Part::ordinal} * column_bytes))[k];
    }
    [[nodiscard]] ORIME_INLINE T load(std::int64_t k) const {
        return parts<T>::build([&]<class Part>(Part) ORIME_INLINE { return at<Part>(k); });
    }
    template <class Value>
    ORIME_INLINE void store(std::int64_t k, const Value& value) const {
        parts<T>::visit(value, [&]<class Part>(Part, auto number)
                                   ORIME_INLINE { at<Part>(k) = static_cast<typename Part::type>(number); });
    }
};

template <class Kernel, class Operation, class Result, class Space, class... Adapters>
struct reduction_kernel {
    using arguments = adapter_list<Adapters...>;
    static constexpr std::size_t identity_arg = header::size(Space::rank) + arguments::width;
    static constexpr std::size_t result_arg = identity_arg + parts<Result>::count;
    static constexpr std::size_t partials_arg = result_arg + parts<Result>::count;

    static void trace() {
        Space::with_traced([](const auto& /*position*/, const auto& label, const auto&... indices) {
            arguments::with_traced([&](const auto&... values) {
                trace_results<Result>(Operation::lift(call_kernel<Kernel>(indices..., values...), label));
            });
        });
    }

    static void trace_combine() {
        const auto a = value_adapter<Result>::traced();
        const auto b = value_adapter<Result>::traced();
        trace_results<Result>(Operation::combine(a, b));
    }

    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        constexpr std::int64_t lane_bytes = std::int64_t{tree::lanes} * tree::partial_bytes;
        alignas(64) std::byte buffer[parts<Result>::count * lane_bytes];
        const columns<Result> lanes{buffer, lane_bytes};
        const Result identity = value_adapter<Result>::native(args + identity_arg);
        const std::int64_t items = header_value(args, header::items);
        const std::int64_t leaf_length = header_value(args, header::leaf_length);
        const lane_window window(args[partials_arg + parts<Result>::count]);

        arguments::with_native(args + header::size(Space::rank), [&](auto... values) ORIME_INLINE {
            const auto add_item = [&](std::int64_t lane, std::int64_t label, const auto&... all) ORIME_INLINE {
                const auto item = static_cast<Result>(Operation::lift(call_kernel<Kernel>(all...), label));
                lanes.store(lane, Operation::combine(lanes.load(lane), item));
            };
            for (std::int64_t leaf = begin; leaf < end; ++leaf) {
                independent_loop<Vectorise>(tree::lanes,
                                            [&](std::int64_t lane) ORIME_INLINE { lanes.store(lane, identity); });
                const std::int64_t last = items - leaf * leaf_length < leaf_length ? items : (leaf + 1) * leaf_length;
                for (std::int64_t first = leaf * leaf_length; first < last; first += tree::lanes) {
                    const std::int64_t stop = last - first < window.lanes ? last : first + window.lanes;
                    Space::template for_each<Vectorise>(args, first, stop, add_item, values...);
                }
                if (window.takes(buffer)) return;
                join_lanes<Vectorise, tree::lanes / 2>(lanes);
                partials(args).store(leaf, lanes.load(0));
            }
        });
    }

    ORIME_UNFUSED static void fold(const kernel_arg* args, std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
        const Result identity = value_adapter<Result>::native(args + identity_arg);
        const columns<Result> nodes = partials(args);
        std::int64_t count = header_value(args, header::leaves);
        for (std::int64_t width = tree::padded(count); width > 1; width /= 2, count = (count + 1) / 2)
            for (std::int64_t k = 0; k < count; k += 2)
                nodes.store(k / 2, join(nodes.load(k), k + 1 < count ? nodes.load(k + 1) : identity));
        store_results(args + result_arg, nodes.load(0));
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): it stores through a cast.
    ORIME_UNFUSED static void join_words(std::uint64_t* left, const std::uint64_t* right) noexcept {
        const auto node = [](const void* words) ORIME_INLINE {
            return columns<Result>{static_cast<std::byte*>(const_cast<void*>(words)), tree::partial_bytes};
        };
        node(left).store(0, join(node(left).load(0), node(right).load(0)));
    }

    /// Every lane starts from the identity, so a value that is not neutral would be counted hundreds of times.
    ORIME_UNFUSED static bool is_identity(const Result& candidate) {
        std::vector<operand> before;
        std::vector<operand> after;
        append_operands<value_adapter<Result>>(before, candidate);
        append_operands<value_adapter<Result>>(after, join(candidate, candidate));
        for (std::size_t k = 0; k < before.size(); ++k)
            if (before[k].bits != after[k].bits) return false;
        return true;
    }

    template <addressing Kind>
    using variant = reduction_kernel<Kernel, Operation, Result, Space, with_addressing<Kind, Adapters>...>;
    static inline kernel_code code{Space::rank,   trace, compile_each_addressing<variant, Kernel>(),
                                   trace_combine, fold,  join_words};

private:
    ORIME_INLINE static Result join(const Result& a, const Result& b) {
        return static_cast<Result>(Operation::combine(a, b));
    }

    ORIME_INLINE static columns<Result> partials(const kernel_arg* args) {
        return {address<std::byte>(args[partials_arg]), header_value(args, header::leaves) * tree::partial_bytes};
    }

    template <bool Vectorise, int Half>
    ORIME_INLINE static void join_lanes(const columns<Result>& lanes) {
        if constexpr (Vectorise) {
            independent_loop<true>(Half, [&](std::int64_t lane) ORIME_INLINE {
                lanes.store(lane, Operation::combine(lanes.load(lane), lanes.load(lane + Half)));
            });
            if constexpr (Half > 1) join_lanes<true, Half / 2>(lanes);
        } else { // A loop for each level would double the scalar code, and gain nothing.
            for (std::int64_t half = Half; half > 0; half /= 2)
                for (std::int64_t lane = 0; lane < half; ++lane)
                    lanes.store(lane, Operation::combine(lanes.load(lane), lanes.load(lane + half)));
        }
    }
};

} // namespace orime::detail

// Parallel loops: orime::loop(extents...), then clauses, then run, a reduction or a scan.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/gang_kernel.hpp>
#include <orime/detail/reduction_kernel.hpp>
#include <orime/detail/scan_kernel.hpp>
#include <orime/op.hpp>
#include <orime/queue.hpp>
#include <orime/range.hpp>
#include <orime/scalar.hpp>

#include <string_view>

namespace orime {
namespace detail {

/// A generic lambda. That it captures nothing is checked apart, for the sake of the message.
template <class T>
concept kernel = std::is_class_v<T>;

template <class Kernel>
constexpr bool captures_nothing() {
    constexpr bool stateless = std::is_empty_v<Kernel> && std::is_default_constructible_v<Kernel>;
    static_assert(stateless, "a kernel captures nothing: open it with [], and pass what it needs through .with(...)");
    return stateless;
}

template <class T>
struct result_cells {
    result_cell cell{make_scalar_storage(sizeof(T))};

    void append(std::vector<operand>& operands) const { scalar_form<T>::append(operands, cell.contents); }
    [[nodiscard]] scalar<T> scalars() const { return scalar<T>(cell); }
};

template <class... Ts>
struct result_cells<std::tuple<Ts...>> {
    std::tuple<result_cells<Ts>...> members;

    void append(std::vector<operand>& operands) const {
        std::apply([&](const auto&... each) { (each.append(operands), ...); }, members);
    }
    [[nodiscard]] std::tuple<scalar<Ts>...> scalars() const {
        return std::apply([](const auto&... each) { return std::tuple<scalar<Ts>...>(each.cell...); }, members);
    }
};

template <class T>
concept packs_bits = std::same_as<std::remove_cvref_t<T>, std::vector<bool>>;

struct element_of_row {
    ORIME_INLINE auto operator()(auto i, auto row) const { return row[i]; }
};

template <std::integral Count>
extent to_extent(Count count) {
    // An unsigned count that has wrapped around must be reported as too large, and not pass for negative.
    const bool too_large = std::is_unsigned_v<Count> && static_cast<std::int64_t>(count) < 0;
    return {0, too_large ? INT64_MAX : static_cast<std::int64_t>(count), 1};
}
template <enumeration Enum>
    requires integer<Enum>
extent to_extent(Enum count) {
    return to_extent(static_cast<std::underlying_type_t<Enum>>(count));
}
template <bool Stepped>
extent to_extent(const plain_range<Stepped>& range) {
    return {range.first, range.last, range.step};
}

/// A count or an orime::range.
template <class T>
concept loop_extent = requires(const T& given) { to_extent(given); };

} // namespace detail

/// A loop with its clauses so far. It can be kept and used again: it refers to its arrays and containers as a lambda
/// that captures by reference would.
template <class Space, class Gang, class... Forms>
class [[nodiscard]] loop_builder {
public:
    explicit loop_builder(detail::step work) : work_(std::move(work)) {}

    /// The name appears in errors, and on the device's kernel.
    loop_builder named(std::string_view label) const {
        loop_builder next = *this;
        next.work_.label = label;
        return next;
    }

    template <detail::device_or_queue Target>
    loop_builder on(const Target& target) const {
        const detail::site where(target);
        loop_builder next = *this;
        next.work_.device = where.device;
        next.work_.queue = where.queue;
        return next;
    }

    /// If the condition is false, one thread of the host runs the loop, on the host's copy of the data.
    loop_builder offload_if(bool condition) const { return spread(&detail::schedule::on_host, !condition); }
    /// The iterations run one after another, in order, so they may depend on each other.
    loop_builder sequential() const { return spread(&detail::schedule::sequential, true); }
    /// How many iterations a GPU puts in one group. No result depends on it.
    loop_builder vector_length(std::int64_t lanes) const {
        static_assert(Gang::rank == 0, "a gang's vector length is the last number in .gangs(...)");
        return spread(&detail::schedule::vector_length, detail::require_positive(lanes, "vector_length"));
    }
    /// The most groups that a GPU starts. No result depends on it.
    loop_builder num_gangs(std::int64_t count) const {
        return spread(&detail::schedule::num_gangs, detail::require_positive(count, "num_gangs"));
    }

    /// Each iteration is a gang of this many lanes, which the kernel takes before its indices.
    template <std::integral... Lanes>
        requires(Gang::rank == 0 && sizeof...(Lanes) >= 1 && sizeof...(Lanes) <= 3)
    auto gangs(Lanes... lanes) const {
        return with_gangs<detail::gang_shape<std::int64_t{Lanes{0}}...>>(detail::to_extent(lanes).last...);
    }
    /// The same, with sizes that a CPU's compiler can unroll and vectorise for.
    template <std::int64_t... Lanes>
        requires(Gang::rank == 0 && sizeof...(Lanes) >= 1 && sizeof...(Lanes) <= 3)
    auto gangs() const {
        return with_gangs<detail::gang_shape<Lanes...>>(Lanes...);
    }

    template <detail::loop_argument... Arguments>
    loop_builder<Space, Gang, Forms..., detail::form_of<Arguments>...> with(Arguments&&... arguments) const {
        detail::step work = work_;
        work.operands.reserve(detail::form_list<Forms..., detail::form_of<Arguments>...>::width);
        (detail::form_of<Arguments>::append(work.operands, arguments), ...);
        return loop_builder<Space, Gang, Forms..., detail::form_of<Arguments>...>(std::move(work));
    }

    template <class... Arguments>
        requires(!(detail::loop_argument<Arguments> && ...) &&
                 (std::is_pointer_v<std::remove_cvref_t<Arguments>> || ...))
    ORIME_REFUSE("a pointer does not say how many elements it has: pass std::span(pointer, count)")
    loop_builder with(Arguments&&...) const;

    template <class... Arguments>
        requires(!(std::is_pointer_v<std::remove_cvref_t<Arguments>> || ...) && (detail::packs_bits<Arguments> || ...))
    ORIME_REFUSE("std::vector<bool> packs its elements into bits: use std::vector<std::uint8_t> or orime::array<bool>")
    loop_builder with(Arguments&&...) const;

    template <detail::kernel Kernel>
    void run(Kernel kernel, detail::source_line source = detail::source_line()) const& {
        loop_builder(*this).run(kernel, source);
    }
    /// A loop that is not kept need not copy its arguments.
    template <detail::kernel Kernel>
    void run(Kernel /*kernel*/, detail::source_line source = detail::source_line()) && {
        using code = std::conditional_t<Gang::rank == 0, detail::loop_kernel<Kernel, Space, Forms...>,
                                        detail::gang_kernel<Kernel, Gang, false, Space, Forms...>>;
        if constexpr (detail::captures_nothing<Kernel>()) {
            work_.code = &code::code;
            work_.source = source;
            detail::submit(work_);
        }
    }

    /// Stores in out[k] the sum of the kernel's values for the items before the k-th, and gives the sum of all.
    template <detail::scan_output Output, detail::kernel Kernel>
    auto exclusive_scan(Output&& out, Kernel /*kernel*/, detail::source_line source = detail::source_line()) const {
        static_assert(Gang::rank == 0, "a loop of gangs has no scan: store each gang's value, and scan those");
        using type = typename detail::scanned<detail::form_of<Output>>::type;
        if constexpr (detail::captures_nothing<Kernel>()) {
            detail::step work = finish(detail::scan_kernel<Kernel, type, Space, Forms...>::code, source);
            const detail::result_cells<type> total;
            detail::row_form<type>::append(work.operands, out);
            total.append(work.operands);
            detail::submit(work);
            return total.scalars();
        }
    }

    template <detail::kernel Kernel>
    auto sum(Kernel kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::sum, kernel, source);
    }
    template <detail::kernel Kernel>
    auto min(Kernel kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::min, kernel, source);
    }
    template <detail::kernel Kernel>
    auto max(Kernel kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::max, kernel, source);
    }

    /// Gives a scalar or, if the kernel returns a std::tuple, a tuple of scalars.
    template <detail::reduction_operation Given, detail::kernel Kernel>
    auto reduce(const Given& given, Kernel /*kernel*/, detail::source_line source = detail::source_line()) const {
        if constexpr (Gang::rank > 0) {
            if constexpr (detail::captures_nothing<Kernel>()) return reduce_gangs<Kernel>(given, source);
        } else if constexpr (detail::captures_nothing<Kernel>()) {
            using value = typename Space::template result_of<Kernel, decltype(Forms::native(nullptr))...>;
            static_assert(
                requires { detail::parts<value>::count; },
                "a reduction's kernel returns a number, a record, or a std::tuple of them, by value");
            auto operation = detail::operation_for<value>(given);
            auto identity = operation.template identity<value>();
            using result = decltype(identity);
            using reduction = detail::reduction_kernel<Kernel, decltype(operation), result, Space, Forms...>;

            detail::step work = finish(reduction::code, source);
            if constexpr (requires { given.start; })
                if (!reduction::is_identity(identity)) detail::refuse_identity(work);
            const detail::result_cells<result> cells;
            detail::value_form<result>::append(work.operands, identity);
            cells.append(work.operands);
            detail::submit(work);
            return cells.scalars();
        }
    }

    /// `combine` is a generic lambda that captures nothing, and must be associative and commutative.
    template <class Identity, detail::kernel Combine, detail::kernel Kernel>
        requires(detail::element<Identity> || (detail::is_tuple<Identity> && !detail::reduction_operation<Identity>))
    auto reduce(const Identity& identity, Combine /*combine*/, Kernel kernel,
                detail::source_line source = detail::source_line()) const {
        if constexpr (detail::captures_nothing<Combine>())
            return reduce(detail::custom_operation<Identity, Combine>{{}, identity}, kernel, source);
    }

private:
    template <class T>
    loop_builder spread(T detail::schedule::* clause, T value) const {
        loop_builder next = *this;
        next.work_.spread.*clause = value;
        return next;
    }

    template <class Shape, class... Lanes>
    loop_builder<Space, Shape, Forms...> with_gangs(Lanes... lanes) const {
        detail::step work = work_;
        work.spread.gang = {detail::require_positive(lanes, "gangs")...};
        work.operands.insert(work.operands.begin(), {detail::operand{detail::to_bits(lanes)}...});
        return loop_builder<Space, Shape, Forms...>(std::move(work));
    }

    /// The gangs store their values, and a loop over those is the reduction, so the order is the usual one.
    template <class Kernel, class Given>
    auto reduce_gangs(const Given& given, detail::source_line source) const {
        using value =
            typename Space::template result_of<detail::with_gang<Kernel, Gang>, decltype(Forms::native(nullptr))...>;
        static_assert(detail::number<value>, "in a reduction, a gang returns a number");
        using collect = detail::gang_kernel<Kernel, Gang, true, Space, Forms..., detail::row_form<value>>;

        detail::step gangs = finish(collect::code, source);
        const std::int64_t count = detail::items_of(gangs);
        const std::shared_ptr<detail::storage> row =
            detail::make_row_storage(count, sizeof(value), "the values of gangs");
        const std::vector<detail::operand> values{{0, nullptr, row}, {detail::to_bits(count)}};
        gangs.operands.insert(gangs.operands.end(), values.begin(), values.end());
        detail::submit(gangs);
        return loop_builder<detail::index_space<1, false>, detail::gang_shape<>, detail::row_form<const value>>(
                   detail::step{.extents = {detail::to_extent(count)},
                                .operands = values,
                                .device = work_.device,
                                .label = work_.label,
                                .spread = {.on_host = work_.spread.on_host},
                                .queue = work_.queue})
            .reduce(given, detail::element_of_row{}, source);
    }

    detail::step finish(detail::kernel_code& code, detail::source_line source) const {
        detail::step work = work_;
        work.code = &code;
        work.source = source;
        return work;
    }

    detail::step work_;
};

/// The last extent varies fastest. Iterations must not depend on each other.
template <detail::loop_extent... Extents>
    requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_loop_rank)
auto loop(const Extents&... extents) {
    using last = std::tuple_element_t<sizeof...(Extents) - 1, std::tuple<Extents...>>;
    using space = detail::index_space<sizeof...(Extents), std::same_as<last, detail::plain_range<true>>>;
    return loop_builder<space, detail::gang_shape<>>(detail::step{.extents = {detail::to_extent(extents)...}});
}

/// A loop whose count is on the device. `run` reads it there; a reduction or a scan waits for it.
template <std::integral Count>
    requires(sizeof(Count) >= 4)
auto loop(const scalar<Count>& count) {
    return loop_builder<detail::index_space<1, false>, detail::gang_shape<>>(
        detail::step{.count = detail::access::storage_of(count), .count_type = detail::type_of<Count>});
}

} // namespace orime

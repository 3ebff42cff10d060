/// \file
/// Parallel loops: orime::loop(extents...), then clauses, then run, a reduction or a scan.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/accumulators.hpp>
#include <orime/detail/gang_kernel.hpp>
#include <orime/detail/ordinary_kernel.hpp>
#include <orime/detail/reduction_kernel.hpp>
#include <orime/detail/scan_kernel.hpp>
#include <orime/op.hpp>
#include <orime/queue.hpp>
#include <orime/range.hpp>
#include <orime/scalar.hpp>

#include <string_view>

namespace orime {
namespace detail {

/// A lambda or a function object. What else it must be is checked apart, for the sake of the messages.
template <class T>
concept kernel = std::is_class_v<T>;

template <class Kernel>
constexpr bool captures_nothing() {
    constexpr bool stateless = std::is_empty_v<Kernel> && std::is_default_constructible_v<Kernel>;
    static_assert(stateless,
                  "a kernel with auto parameters captures nothing: give its indices a type, as in [&](int i), "
                  "or open it with [] and pass what it needs through .with(...)");
    return stateless;
}

template <class T>
struct result_cells {
    result_cell cell{make_scalar_storage(sizeof(T))};

    void append(std::vector<operand>& operands) const { append_operands<scalar_adapter<T>>(operands, cell.contents); }
    void list(const T& value, std::vector<result_member>& members) const {
        members.push_back({reinterpret_cast<const std::byte*>(&value), sizeof(T), cell.contents});
    }
    [[nodiscard]] scalar<T> scalars() const { return scalar<T>(cell); }
};

template <class... Ts>
struct result_cells<std::tuple<Ts...>> {
    std::tuple<result_cells<Ts>...> members;

    void append(std::vector<operand>& operands) const {
        std::apply([&](const auto&... each) { (each.append(operands), ...); }, members);
    }
    void list(const std::tuple<Ts...>& value, std::vector<result_member>& all) const {
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            (std::get<K>(members).list(std::get<K>(value), all), ...);
        }(std::index_sequence_for<Ts...>{});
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

/// Drops this extent from `rest`. The range of a rank's block also keeps the extents after it within that block.
template <class Extent>
void limit_later_extents(const Extent& given, std::span<extent>& rest) {
    rest = rest.subspan(1);
    if constexpr (requires { given.limit(rest); }) given.limit(rest);
}

/// A count or an orime::range.
template <class T>
concept loop_extent = requires(const T& given) { to_extent(given); };

} // namespace detail

/// A loop with its clauses so far, as orime::loop() returns it. Hold it with `auto`: its template parameters are not
/// public.
///
/// Each clause returns a new loop, and run(), a reduction or a scan launches it. A loop can be kept and launched again.
/// It has copies of its numbers, and refers to its arrays and containers as a lambda that captures by reference does.
template <class Space, class Gang, class... Adapters>
class [[nodiscard]] loop_builder {
public:
    /// \private
    explicit loop_builder(detail::loop_request work) : work_(std::move(work)) {}

    /// Names the loop in errors and profiles, and names the device's kernel.
    loop_builder named(std::string_view label) const {
        loop_builder next = *this;
        next.work_.label = label;
        return next;
    }

    /// Runs the loop on an orime::device or an orime::queue, instead of on the default device.
    template <detail::device_or_queue Target>
    loop_builder on(const Target& target) const {
        const detail::site where(target);
        loop_builder next = *this;
        next.work_.device = where.device;
        next.work_.queue = where.queue;
        return next;
    }

    /// If `condition` is false, one thread of the host runs the loop, on the host's copy of the data.
    loop_builder offload_if(bool condition) const { return spread(&detail::schedule::on_host, !condition); }
    /// Runs the iterations one after another, in order, so that they may depend on each other. A reduction or a scan
    /// has its own order, and is refused with this clause.
    loop_builder sequential() const { return spread(&detail::schedule::sequential, true); }
    /// Sets the number of iterations in a GPU's thread block, which is 256 by default. No result depends on it.
    /// \throws input_error if `lanes` is not positive or, at the launch, exceeds device_properties::max_gang_lanes.
    loop_builder vector_length(std::int64_t lanes) const {
        static_assert(Gang::rank == 0, "a gang's vector length is the last number in .gangs(...)");
        return spread(&detail::schedule::vector_length, detail::require_positive(lanes, "vector_length"));
    }
    /// Limits the number of thread blocks that a GPU starts. No result depends on it.
    /// \throws input_error if `count` is not positive.
    loop_builder num_gangs(std::int64_t count) const {
        return spread(&detail::schedule::num_gangs, detail::require_positive(count, "num_gangs"));
    }

    /// Makes each iteration a gang of cooperating lanes, in one to three dimensions: a CUDA block or an OpenCL
    /// work-group. The kernel takes the gang before its indices, as an orime::gang or, if it is traced, as `auto`.
    /// Code outside `each` runs as if once for the gang.
    ///
    /// | Member of a gang | Meaning |
    /// |---|---|
    /// | `each(f)` | Calls `f` with each lane's indices, and ends as if in a barrier |
    /// | `size()`, `extent(d)` | The number of lanes, in all and in dimension `d` |
    /// | `sum(f)`, `min(f)`, `max(f)` | Reduces the numbers that `f` returns for the lanes, in a fixed order |
    /// | `workers(f)` | Calls `f(worker, row)` for each row of a 2-D gang. A worker has the members above |
    ///
    /// \throws input_error if a size is not positive or, at the launch, if the lanes or the shared arrays exceed the
    /// limits in device_properties.
    /// \see shared(), which has an example, and per_lane().
    template <std::integral... Lanes>
        requires(Gang::rank == 0 && sizeof...(Lanes) >= 1 && sizeof...(Lanes) <= 3)
    auto gangs(Lanes... lanes) const {
        return with_gangs<detail::gang_shape<std::int64_t{Lanes{0}}...>>(detail::to_extent(lanes).last...);
    }
    /// Makes each iteration a gang whose sizes are constants, for which a CPU's compiler makes faster loops.
    template <std::int64_t... Lanes>
        requires(Gang::rank == 0 && sizeof...(Lanes) >= 1 && sizeof...(Lanes) <= 3)
    auto gangs() const {
        return with_gangs<detail::gang_shape<Lanes...>>(Lanes...);
    }

    /// Names the memory that an ordinary kernel reaches through raw pointers, as in `with(std::span(p, n))`.
    ///
    /// For a traced kernel, it appends arguments, which the kernel takes after its indices. They may be numbers,
    /// records, scalars, arrays, or your own memory: any contiguous range, or shaped() of one. In the kernel, an array
    /// or a range has `x[i]`, `m(i, j, ...)`, `x.size()` and `x.extent(d)`.
    template <detail::loop_argument... Arguments>
    loop_builder<Space, Gang, Adapters..., detail::adapter_of<Arguments>...> with(Arguments&&... arguments) const {
        detail::loop_request work = work_;
        detail::append_operands<detail::adapter_of<Arguments>...>(work.operands, arguments...);
        return loop_builder<Space, Gang, Adapters..., detail::adapter_of<Arguments>...>(std::move(work));
    }

    /// \cond
    template <class... Arguments>
        requires(!(detail::loop_argument<Arguments> && ...) &&
                 (std::is_pointer_v<std::remove_cvref_t<Arguments>> || ...))
    ORIME_REFUSE("a pointer does not say how many elements it has: pass std::span(pointer, count)")
    loop_builder with(Arguments&&...) const;

    template <class... Arguments>
        requires(!(std::is_pointer_v<std::remove_cvref_t<Arguments>> || ...) && (detail::packs_bits<Arguments> || ...))
    ORIME_REFUSE("std::vector<bool> packs its elements into bits: use std::vector<std::uint8_t> or orime::array<bool>")
    loop_builder with(Arguments&&...) const;
    /// \endcond

    /// Calls the kernel once for each iteration.
    ///
    /// An *ordinary* kernel takes its indices as integers, captures what it needs, and is in a file that
    /// `orime_kernel_sources` names. A *traced* kernel has `auto` parameters for its indices and then the arguments of
    /// with(). It captures nothing, and uses when(), select() and range() for control flow.
    ///
    /// Your own memory outside a data_region is copied in and out, and the call waits for that. Otherwise it may return
    /// before the device has finished.
    /// \throws kernel_error if the kernel would not mean the same on every device.
    /// \throws input_error if a range has a step of 0, if there are more than 2^62 iterations, or if the indices alone
    /// show an access out of bounds or a race between iterations. An ordinary kernel also gets it for a pointer into
    /// memory of unknown size, or for a parameter whose type cannot hold every index.
    /// \throws device_error if the device is out of memory, lacks a feature that the kernel needs, or fails.
    /// \throws check_error if the loop runs on the `check` device, and that finds a mistake.
    template <detail::kernel Kernel>
    void run(const Kernel& kernel, detail::source_line source = detail::source_line()) const& {
        loop_builder(*this).run(kernel, source);
    }
    /// Runs a temporary loop in the same way, without copying its list of arguments.
    template <detail::kernel Kernel>
    void run([[maybe_unused]] const Kernel& kernel, detail::source_line source = detail::source_line()) && {
        work_.source = source;
        if constexpr (detail::ordinary_kernel<Kernel>) {
            ordinary<Kernel>::add_loop(work_, kernel);
        } else if constexpr (detail::captures_nothing<Kernel>()) {
            work_.code = &std::conditional_t < Gang::rank == 0, detail::loop_kernel<Kernel, Space, Adapters...>,
            detail::gang_kernel < Kernel, Gang, false, Space, Adapters... >> ::code;
        }
        detail::submit(std::move(work_));
    }

    /// Stores in `out[k]` the sum of the kernel's values for the iterations before the k-th, and returns the sum of all
    /// as a scalar. `out` is a one-dimensional array or range of 32- or 64-bit numbers, in whose type the sum is taken.
    /// The order of the additions is the same on every device.
    /// \throws input_error if `out` has fewer elements than the loop has iterations, and otherwise as run() does.
    template <detail::scan_output Output, detail::kernel Kernel>
    auto exclusive_scan(Output&& out, [[maybe_unused]] const Kernel& kernel,
                        detail::source_line source = detail::source_line()) const {
        static_assert(Gang::rank == 0, "a loop of gangs has no scan: store each gang's value, and scan those");
        using type = typename detail::scanned<detail::adapter_of<Output>>::type;
        detail::loop_request work = at(source);
        if constexpr (detail::ordinary_kernel<Kernel>)
            ordinary<Kernel>::template add_scan<type>(work, kernel);
        else if constexpr (detail::captures_nothing<Kernel>())
            work.code = &detail::scan_kernel<Kernel, type, Space, Adapters...>::code;
        const detail::result_cells<type> total;
        detail::append_operands<detail::row_adapter<type>>(work.operands, out);
        total.append(work.operands);
        detail::submit(std::move(work));
        return total.scalars();
    }

    /// Does the same as exclusive_scan(), except that `out[k]` includes the value of the k-th iteration.
    template <detail::scan_output Output, detail::kernel Kernel>
    auto inclusive_scan(Output&& out, const Kernel& kernel, detail::source_line source = detail::source_line()) const {
        return spread(&detail::schedule::is_inclusive, true).exclusive_scan(out, kernel, source);
    }

    /// Returns the sum of the kernel's values as a scalar: reduce() with op::sum.
    template <detail::kernel Kernel>
    auto sum(const Kernel& kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::sum, kernel, source);
    }
    /// Returns the least of the kernel's values as a scalar: reduce() with op::min.
    template <detail::kernel Kernel>
    auto min(const Kernel& kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::min, kernel, source);
    }
    /// Returns the greatest of the kernel's values as a scalar: reduce() with op::max.
    template <detail::kernel Kernel>
    auto max(const Kernel& kernel, detail::source_line source = detail::source_line()) const {
        return reduce(op::max, kernel, source);
    }

    /// Runs the loop, and reduces the kernel's values with an operation of orime::op. The result is a scalar. Its bits
    /// are the same on every device, because the order depends on the number of iterations alone. It throws as run()
    /// does.
    ///
    /// The kernel may also store. It returns a number, or a record, which is reduced field by field. An ordinary kernel
    /// may also sum any struct that has an `operator+`. If it returns a `std::tuple`, the result is a tuple of scalars,
    /// and `given` may be a tuple with an operation for each member:
    /// \code
    /// auto [dot, largest] = orime::loop(n).reduce(std::tuple(orime::op::sum, orime::op::max),
    ///     [&](int i) { return std::tuple(x[i] * y[i], std::abs(x[i])); });
    /// \endcode
    /// Instead of returning values, an ordinary kernel may update accumulators, which it takes by reference after its
    /// indices, as in `[&](int i, double& total) { total += x[i]; }`. They start at the identity in each iteration.
    template <detail::reduction_operation Given, detail::kernel Kernel>
    auto reduce(const Given& given, [[maybe_unused]] const Kernel& kernel,
                detail::source_line source = detail::source_line()) const {
        constexpr std::size_t leading = Space::rank + (Gang::rank > 0 ? 1 : 0);
        if constexpr (detail::has_accumulators<Kernel, leading>) {
            return reduce_ordinary(given, detail::accumulating<Kernel, Given, leading>{kernel, given}, source);
        } else if constexpr (detail::ordinary_kernel<Kernel>) {
            return reduce_ordinary(given, kernel, source);
        } else if constexpr (Gang::rank > 0) {
            if constexpr (detail::captures_nothing<Kernel>()) return reduce_gangs<Kernel>(given, source);
        } else if constexpr (detail::captures_nothing<Kernel>()) {
            using value = typename Space::template result_of<Kernel, decltype(Adapters::native(nullptr))...>;
            static_assert(
                requires { detail::parts<value>::count; },
                "a reduction's kernel returns a number, a record, or a std::tuple of them, by value");
            auto operation = detail::operation_for<value>(given);
            auto identity = operation.template identity<value>();
            using result = decltype(identity);
            using reduction = detail::reduction_kernel<Kernel, decltype(operation), result, Space, Adapters...>;

            detail::loop_request work = at(source);
            work.code = &reduction::code;
            if constexpr (requires { given.start; })
                if (!reduction::is_identity(identity)) detail::refuse_identity(work);
            const detail::result_cells<result> cells;
            detail::append_operands<detail::value_adapter<result>>(work.operands, identity);
            cells.append(work.operands);
            detail::submit(std::move(work));
            return cells.scalars();
        }
    }

    /// Reduces with an operation of your own, in the common type of `identity` and the kernel's values. `combine(a, b)`
    /// captures nothing, and must be associative and commutative up to rounding. For a traced kernel it is generic.
    /// \throws kernel_error if a trial on made-up values shows that `combine` is not.
    /// \throws input_error if `identity` changes when it is combined with itself.
    template <class Identity, detail::kernel Combine, detail::kernel Kernel>
        requires((detail::element<Identity> || detail::unlisted_struct<Identity> || detail::is_tuple<Identity>) &&
                 !detail::reduction_operation<Identity>)
    auto reduce(const Identity& identity, Combine /*combine*/, const Kernel& kernel,
                detail::source_line source = detail::source_line()) const {
        static_assert(std::is_empty_v<Combine>,
                      "the function that combines two results captures nothing: open it with []");
        return reduce(detail::custom_operation<Identity, Combine>{{}, identity}, kernel, source);
    }

private:
    template <class Kernel>
    using ordinary = detail::ordinary_launch<Kernel, Space, Gang>;

    template <class T>
    loop_builder spread(T detail::schedule::* clause, T value) const {
        loop_builder next = *this;
        next.work_.spread.*clause = value;
        return next;
    }

    template <class Shape, class... Lanes>
    loop_builder<Space, Shape, Adapters...> with_gangs(Lanes... lanes) const {
        detail::loop_request work = work_;
        work.spread.gang = {detail::require_positive(lanes, "gangs")...};
        work.operands.insert(work.operands.begin(), {detail::operand{detail::to_bits(lanes)}...});
        return loop_builder<Space, Shape, Adapters...>(std::move(work));
    }

    /// The gangs store their values, and a loop over those is the reduction, so the order is the usual one.
    template <class Kernel, class Given>
    auto reduce_gangs(const Given& given, detail::source_line source) const {
        using value =
            typename Space::template result_of<detail::with_gang<Kernel, Gang>, decltype(Adapters::native(nullptr))...>;
        static_assert(detail::number<value>, "in a reduction, a gang returns a number");
        using collect = detail::gang_kernel<Kernel, Gang, true, Space, Adapters..., detail::row_adapter<value>>;

        detail::loop_request gangs = at(source);
        gangs.code = &collect::code;
        const detail::gang_values<value> values(detail::items_of(gangs));
        const std::vector<detail::operand> row{{0, nullptr, values.row}, {detail::to_bits(values.count)}};
        gangs.operands.insert(gangs.operands.end(), row.begin(), row.end());
        detail::submit(std::move(gangs));
        return over_gang_values<detail::row_adapter<const value>>(values.count, row)
            .reduce(given, detail::element_of_row{}, source);
    }

    template <class... Row>
    auto over_gang_values(std::int64_t count, std::vector<detail::operand> operands = {}) const {
        return loop_builder<detail::index_space<1, false>, detail::gang_shape<>, Row...>(
            detail::loop_request{.extents = {detail::to_extent(count)},
                                 .operands = std::move(operands),
                                 .device = work_.device,
                                 .label = work_.label,
                                 .spread = {.on_host = work_.spread.on_host},
                                 .queue = work_.queue});
    }

    template <class Given, class Kernel>
    auto reduce_ordinary(const Given& given, const Kernel& kernel, detail::source_line source) const {
        using value = typename ordinary<Kernel>::value;
        detail::loop_request work = at(source);
        if constexpr (Gang::rank > 0) {
            detail::kernel_code only_its_rank{.rank = Space::rank, .trace = nullptr, .native = {}};
            work.code = &only_its_rank;
            const detail::gang_values<value> values(detail::items_of(work));
            loop_builder(std::move(work)).run(ordinary<Kernel>::storing_to(values, kernel), source);
            return over_gang_values(values.count).reduce(given, [&](std::int64_t k) { return values[k]; }, source);
        } else {
            const auto operation = detail::operation_for<value>(given);
            const auto identity = operation.template identity<value>();
            using result = std::remove_const_t<decltype(identity)>;
            const detail::result_cells<result> cells;
            std::vector<detail::result_member> members;
            cells.list(identity, members);
            ordinary<Kernel>::template add_reduction<decltype(operation), result>(work, kernel);
            detail::add_lifted_results(work, &identity, members, requires { given.start; });
            detail::submit(std::move(work));
            return cells.scalars();
        }
    }

    [[nodiscard]] detail::loop_request at(detail::source_line source) const {
        detail::loop_request work = work_;
        work.source = source;
        return work;
    }

    detail::loop_request work_;
};

/// Starts a parallel loop over one to four extents, each a count or a range(). The last extent varies fastest, and
/// iterations must not depend on each other.
/// \code
/// orime::loop(n).run([&](int i) { y[i] += 0.5 * x[i]; });
/// double dot = orime::loop(n).sum([&](int i) { return x[i] * y[i]; }).get();
/// \endcode
/// \returns A loop_builder, whose members add clauses and launch the loop.
template <detail::loop_extent... Extents>
    requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_loop_rank)
auto loop(const Extents&... extents) {
    using last = std::tuple_element_t<sizeof...(Extents) - 1, std::tuple<Extents...>>;
    using space = detail::index_space<sizeof...(Extents), std::same_as<last, detail::plain_range<true>>>;
    detail::loop_request work{.extents = {detail::to_extent(extents)...}};
    std::span<detail::extent> rest(work.extents, sizeof...(Extents));
    (detail::limit_later_extents(extents, rest), ...);
    return loop_builder<space, detail::gang_shape<>>(std::move(work));
}

/// Starts a loop whose count is on the device. loop_builder::run() reads the count there. A reduction or a scan waits
/// for it, because their order depends on it.
template <std::integral Count>
    requires(sizeof(Count) >= 4)
auto loop(const scalar<Count>& count) {
    return loop_builder<detail::index_space<1, false>, detail::gang_shape<>>(
        detail::loop_request{.count = detail::access::storage_of(count), .count_type = detail::type_of<Count>});
}

} // namespace orime

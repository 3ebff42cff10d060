// What the algorithms share: the loops that bring any one-dimensional array into the plain rows of numbers on which the
// compiled library works, and back.
#pragma once

#include <orime/control.hpp>
#include <orime/detail/library_loop.hpp>

namespace orime::detail {

template <class Sequence>
using item_in = std::remove_cvref_t<decltype(std::declval<Sequence&>()[0])>;

template <class T>
inline constexpr int rank_of = 1;
template <class T, class Layout, int Rank>
inline constexpr int rank_of<array<T, Layout, Rank>> = Rank;
template <viewed_part View>
inline constexpr int rank_of<View> = View::rank;

/// An array or a view with one dimension, a contiguous range, or a device_span.
template <class T>
concept sequence_of_items =
    loop_argument<T&> && rank_of<std::remove_cvref_t<T>> == 1 && requires(T& items) { items[0]; };

template <class T>
concept writable_sequence =
    sequence_of_items<T> && !std::is_const_v<std::remove_reference_t<decltype(std::declval<T&>()[0])>>;

/// It lies in memory as plain numbers of type T.
template <class Sequence, class T>
concept row_of =
    std::same_as<adapter_of<Sequence&>, row_adapter<T>> || std::same_as<adapter_of<Sequence&>, row_adapter<const T>>;

template <class Sequence>
std::int64_t length_of(const Sequence& items) {
    return static_cast<std::int64_t>(std::size(items));
}

/// Returns the operand that names the memory of the array, or of the array that a view is a part of.
template <class Sequence>
operand memory_behind(Sequence& items) {
    std::vector<operand> operands;
    append_operands<adapter_of<Sequence&>>(operands, items);
    return operands.front();
}

template <class T, class Row>
raw_row<T> raw_row_of(Row& row) {
    return {memory_behind(row), length_of(row)};
}

bool share_memory(const operand& a, const operand& b);

/// Throws input_error, which names the algorithm and both arguments, unless they have the same length.
void require_same_length(const char* algorithm, const char* one, std::int64_t length, const char* other,
                         std::int64_t other_length);

/// A lambda that takes one element. As with a kernel, it is traced if its parameter is `auto`.
template <class Function, class Sequence>
concept function_of_items = std::is_class_v<Function> && std::is_invocable_v<const Function&, const item_in<Sequence>&>;

template <class Function, class Sequence>
using result_for = std::remove_cvref_t<std::invoke_result_t<const Function&, const item_in<Sequence>&>>;

struct same_item {
    ORIME_INLINE auto operator()(const auto& item) const { return item; }
};

template <class Function, class T>
struct map_item {
    ORIME_INLINE void operator()(auto i, auto items, auto out) const {
        out[i] = cast<T>(inlined_call(Function{}, items[i]));
    }
};

/// Returns the array of `function(items[i])`, converted to T.
template <number T, class Sequence, class Function = same_item>
array<T> mapped(const site& where, const char* label, Sequence& items, source_line source,
                const Function& function = {}) {
    array<T> out(length_of(items), source);
    const row_loop each = loop_at(where, out.size(), label);
    using index = std::conditional_t<contiguous_range<Sequence>, std::size_t, std::int64_t>;
    if constexpr (ordinary_kernel<Function>) {
        each.run([&](index i) { out[i] = cast<T>(function(items[i])); }, source);
    } else if constexpr (captures_nothing<Function>()) {
        each.with(items, out).run(map_item<Function, T>{}, source);
    }
    return out;
}

/// Calls use(row) with the sequence as plain numbers of type T: itself if it is that, and else a converted copy.
template <number T, class Sequence, class Use>
void with_row(const site& where, const char* label, Sequence& items, source_line source, const Use& use) {
    if constexpr (row_of<Sequence, T>) {
        use(raw_row_of<const T>(items));
    } else {
        const array<T> copy = mapped<T>(where, label, items, source);
        use(raw_row_of<const T>(copy));
    }
}

struct gather_item {
    static constexpr bool is_unvectorised = true;
    ORIME_INLINE void operator()(auto i, auto from, auto order, auto to) const { to[i] = from[order[i]]; }
};
struct copy_item {
    static constexpr bool is_unvectorised = true;
    ORIME_INLINE void operator()(auto i, auto from, auto to) const { to[i] = from[i]; }
};

/// Sets to[i] = from[order[i]] for each i below the size of `order`. The two may be the same memory.
template <class From, class To>
void gather(const site& where, const char* label, From& from, const array<std::uint32_t>& order, To& to,
            source_line source) {
    using item = item_in<From>;
    const row_loop each = loop_at(where, order.size(), label);
    const auto gather_into = [&]<class Target>(Target& target) {
        if constexpr (unlisted_struct<item>)
            each.run([&](std::uint32_t i) { target[i] = from[order[i]]; }, source);
        else
            each.with(from, order, target).run(gather_item{}, source);
    };
    if (!share_memory(memory_behind(from), memory_behind(to))) return gather_into(to);
    array<item, aos> gathered(order.size(), source);
    gather_into(gathered);
    if constexpr (unlisted_struct<item>)
        each.run([&](std::uint32_t i) { to[i] = gathered[i]; }, source);
    else
        each.with(std::as_const(gathered), to).run(copy_item{}, source);
}

/// Copies number `field` of each record, which is a T, to a row or back.
template <class T, bool ToRow>
struct copy_field {
    static constexpr bool is_unvectorised = true;

    ORIME_INLINE void operator()(auto i, auto field, auto records, auto row) const {
        const auto copy = [&]<class Part>(Part, auto& number) ORIME_INLINE {
            if constexpr (std::same_as<typename Part::type, T>)
                when(field == Part::ordinal, [&]() ORIME_INLINE {
                    if constexpr (ToRow)
                        row[i] = number;
                    else
                        number = row[i];
                });
        };
        for_each_number<value_t<decltype(records[i])>>(copy, records[i]);
    }
};

/// Calls update(values, targets) on plain rows, for each field of the two sequences' element, and stores the targets.
template <class Values, class Targets, class Update>
void for_each_field(const site& where, const char* label, Values& values, Targets& targets, source_line source,
                    const Update& update) {
    using item = item_in<Targets>;
    static_assert(std::same_as<item, item_in<Values>>, "both arrays must have elements of the same type");
    static_assert(number<item> || (element<item> && !numeric<item>),
                  "the elements must be numbers, or structs that ORIME_RECORD has listed");
    if constexpr (row_of<Values, item> && row_of<Targets, item>) {
        update(raw_row_of<const item>(values), raw_row_of<item>(targets));
    } else {
        parts<item>::visit(item{}, [&]<class Part>(Part, auto /*number*/) {
            using type = typename Part::type;
            const auto column_of = [&](auto& records) {
                array<type> column(length_of(records), source);
                loop_at(where, column.size(), label)
                    .with(Part::ordinal, records, column)
                    .run(copy_field<type, true>{}, source);
                return column;
            };
            const array<type> given = column_of(values);
            array<type> sums = column_of(targets);
            update(raw_row_of<const type>(given), raw_row_of<type>(sums));
            loop_at(where, sums.size(), label)
                .with(Part::ordinal, targets, std::as_const(sums))
                .run(copy_field<type, false>{}, source);
        });
    }
}

} // namespace orime::detail

// All that the lifter's generated C++ needs. It is compiled for each file of ordinary kernels, so it includes little.
//
// A generated Kernel has `rank`, `is_stepped`, `has_independent_items`, `has_strips`, and item<Kind, Vectorise>(args),
// which returns the function of one item: (position, indices...). With strips, strip<Kind, Vectorise>(args) returns
// that of several in a row: (count, deliver, position, indices...). That of a reduction also has `result`, `combine`
// and `identity_arg`, and that of a scan has `result` and `values_arg`.
#pragma once

#include <orime/detail/device_function.hpp>
#include <orime/detail/lifted_kernel.hpp>
#include <orime/detail/native_atomic.hpp>
#include <orime/detail/native_variants.hpp>
#include <orime/detail/offsets.hpp>

namespace orime::detail::lifted {

/// Reads a number for read_host. The kernel may guard the same read by a test of its data, so `base` can be null.
template <std::size_t Bytes>
inline std::uint64_t read(std::uint64_t base, std::int64_t offset) {
    constexpr std::uint64_t first_page = 4096;
    std::uint64_t bits = 0;
    if (base >= first_page) std::memcpy(&bits, reinterpret_cast<const std::byte*>(base) + offset, Bytes);
    return bits;
}

/// Returns the low bits of a word as a signed number.
template <int Bits>
inline std::int64_t with_sign(std::uint64_t word) {
    return static_cast<std::int64_t>(word << (64 - Bits)) >> (64 - Bits);
}

/// It is a layout of the user's file: see offset_for_lifter.
template <auto Offset>
struct linked_layout {
    template <class Index>
    ORIME_INLINE static std::int64_t offset(const Index& index, const Index& extents, const element_size& element,
                                            const field_place<std::int64_t>& field) {
        return Offset(&index, &extents, &element, &field);
    }
};

template <class Offsets>
inline constexpr bool is_declared = false;
template <int Rank>
inline constexpr bool is_declared<known_offsets<aos, Rank>> = true;

template <addressing Kind, int Rank, bool IsRecord>
using chosen_offsets = std::conditional_t<
    Kind == addressing::indirect, indirect_offsets<Rank>,
    std::conditional_t<Kind == addressing::strided, strided_offsets<Rank>,
                       known_offsets<std::conditional_t<Kind == addressing::split && IsRecord, soa, aos>, Rank>>>;

/// Addresses the fields of a structured array. The lifter knows each field's declared offset, but only the launch knows
/// how ORIME_RECORD packs them. So the argument after the array's extents points to a table: the packed size, the
/// widest field's size, and the packed offset of each declared one, which is negative for padding.
template <int Rank, std::int64_t Bytes, class Offsets>
class structure_view {
public:
    ORIME_INLINE structure_view(const kernel_arg* args, const kernel_arg& table)
        : table_(from_table(table)), element_{Bytes, table_[0], table_[1]},
          data_(address<std::byte>(args[structured_operands::data])),
          first_(header_value(args, structured_operands::first)),
          offsets_(args[structured_operands::layout], whole_extents(args), element_) {}

    [[nodiscard]] ORIME_INLINE std::int64_t packed(std::int64_t declared) const {
        return is_declared<Offsets> ? declared : table_[2 + declared];
    }

    template <class T>
    [[nodiscard]] ORIME_INLINE T& at(native_index<Rank> index, std::int64_t declared, std::int64_t packed) const {
        index[0] += first_;
        return *static_cast<T*>(static_cast<void*>(data_ + offsets_(index, element_, {sizeof(T), declared, packed})));
    }

private:
    ORIME_INLINE static const std::int64_t* from_table(const kernel_arg& table) {
        return reinterpret_cast<const std::int64_t*>(table.bits);
    }
    ORIME_INLINE static native_index<Rank> whole_extents(const kernel_arg* args) {
        native_index<Rank> extents{header_value(args, structured_operands::whole_extent)};
        for (int d = 1; d < Rank; ++d) extents[to_bits(d)] = header_value(args, structured_operands::extents + d);
        return extents;
    }

    const std::int64_t* table_;
    element_size element_;
    std::byte* data_;
    std::int64_t first_;
    Offsets offsets_;
};

template <class Kernel, addressing Kind, bool Vectorise>
ORIME_INLINE inline auto function_of(const kernel_arg* args) {
    if constexpr (Vectorise && Kernel::has_strips)
        return Kernel::template strip<Kind, true>(args);
    else
        return Kernel::template item<Kind, Vectorise>(args);
}

/// Runs the items in [begin, end), and calls use(position - begin, result) for each if they have results.
template <class Kernel, bool Vectorise, class Function, class Use>
ORIME_INLINE inline void run_items(const kernel_arg* args, std::int64_t begin, std::int64_t end,
                                   const Function& function, const Use& use) {
    constexpr int last = Kernel::rank - 1;
    constexpr bool in_strips = Vectorise && Kernel::has_strips;
    const std::int64_t first = begin + header_value(args, header::skipped);
    const std::int64_t row_end = header_value(args, header::first(last)) + header_value(args, header::count(last));
    std::int64_t waiting = 0;
    const auto run = [&](std::int64_t offset, std::int64_t /*label*/, auto... indices) ORIME_INLINE {
        if constexpr (in_strips) {
            if (++waiting < tree::lanes && offset + 1 < end - begin && (indices, ...) + 1 < row_end) return;
            const std::int64_t back = std::exchange(waiting, 0) - 1;
            const auto deliver = [&](std::int64_t lane, const auto& result)
                                     ORIME_INLINE { use(offset - back + lane, result); };
            [&]<int... D>(std::integer_sequence<int, D...>) ORIME_INLINE {
                function(back + 1, deliver, first + offset - back, indices - (D == last ? back : 0)...);
            }(std::make_integer_sequence<int, Kernel::rank>{});
        } else if constexpr (requires { typename Kernel::result; }) {
            use(offset, function(first + offset, indices...));
        } else {
            function(first + offset, indices...);
        }
    };
    row_walk<Kernel::rank, Kernel::is_stepped>::template by_rows<Vectorise && Kernel::has_independent_items &&
                                                                 !in_strips>(args, first, first + (end - begin), run);
}

template <class Kernel>
struct loop {
    template <addressing Kind, bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        run_items<Kernel, Vectorise>(args, begin, end, function_of<Kernel, Kind, Vectorise>(args), [](auto...) {});
    }
};

template <class Kernel>
struct scan {
    template <addressing Kind, bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        auto* values = address<decltype(Kernel::result::part0)>(args[Kernel::values_arg]);
        run_items<Kernel, Vectorise>(args, begin, end, function_of<Kernel, Kind, Vectorise>(args),
                                     [&](std::int64_t offset, auto item) ORIME_INLINE { values[offset] = item.part0; });
    }
};

/// Walks the same tree as reduction_kernel. result::visit(f) calls f(ordinal, part) for each part.
template <class Kernel>
struct reduction {
    using result = typename Kernel::result;

    /// Holds results as one array for each part.
    struct columns {
        std::byte* first;
        std::int64_t column_bytes;

        template <class T>
        [[nodiscard]] ORIME_INLINE T& at(int ordinal, std::int64_t k) const {
            return static_cast<T*>(static_cast<void*>(first + ordinal * column_bytes))[k];
        }
        [[nodiscard]] ORIME_INLINE result load(std::int64_t k) const {
            result value;
            value.visit([&]<class T>(int ordinal, T& part) ORIME_INLINE { part = at<T>(ordinal, k); });
            return value;
        }
        ORIME_INLINE void store(std::int64_t k, result value) const {
            value.visit([&]<class T>(int ordinal, T& part) ORIME_INLINE { at<T>(ordinal, k) = part; });
        }
    };

    template <addressing Kind, bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        constexpr std::int64_t lane_bytes = std::int64_t{tree::lanes} * tree::partial_bytes;
        alignas(64) std::byte buffer[result::count * lane_bytes];
        const columns lanes{buffer, lane_bytes};
        const auto function = function_of<Kernel, Kind, Vectorise>(args);
        const result start = identity(args);
        const std::int64_t items = header_value(args, header::items);
        const std::int64_t length = header_value(args, header::leaf_length);
        const lane_window window(args[Kernel::identity_arg + 3 * result::count]);
        for (std::int64_t leaf = begin; leaf < end; ++leaf) {
            for (std::int64_t lane = 0; lane < tree::lanes; ++lane) lanes.store(lane, start);
            const std::int64_t last = items - leaf * length < length ? items : (leaf + 1) * length;
            for (std::int64_t first = leaf * length; first < last; first += tree::lanes)
                run_items<Kernel, Vectorise>(args, first, last - first < window.lanes ? last : first + window.lanes,
                                             function, [&](std::int64_t lane, result item) ORIME_INLINE {
                                                 lanes.store(lane, Kernel::combine(lanes.load(lane), item));
                                             });
            if (window.takes(buffer)) return;
#pragma nounroll
            for (std::int64_t half = tree::lanes / 2; half > 0; half /= 2)
                independent_loop<Vectorise>(half, [&](std::int64_t lane) ORIME_INLINE {
                    lanes.store(lane, Kernel::combine(lanes.load(lane), lanes.load(lane + half)));
                });
            partials(args).store(leaf, lanes.load(0));
        }
    }

    static void fold(const kernel_arg* args, std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
        const columns nodes = partials(args);
        std::int64_t count = header_value(args, header::leaves);
        for (std::int64_t width = tree::padded(count); width > 1; width /= 2, count = (count + 1) / 2)
#pragma clang loop vectorize(disable) unroll(disable)
            for (std::int64_t k = 0; k < count; k += 2)
                nodes.store(k / 2, Kernel::combine(nodes.load(k), k + 1 < count ? nodes.load(k + 1) : identity(args)));
        nodes.load(0).visit([&]<class T>(int ordinal, T& part) {
            *address<T>(args[Kernel::identity_arg + result::count + ordinal]) = part;
        });
    }

    static void join(std::uint64_t* left, const std::uint64_t* right) noexcept {
        const auto node = [](const void* words) {
            return columns{static_cast<std::byte*>(const_cast<void*>(words)), tree::partial_bytes};
        };
        node(left).store(0, Kernel::combine(node(left).load(0), node(right).load(0)));
    }

private:
    ORIME_INLINE static result identity(const kernel_arg* args) {
        result value;
        value.visit([&]<class T>(int ordinal, T& part)
                        ORIME_INLINE { part = from_bits<T>(args[Kernel::identity_arg + ordinal].bits); });
        return value;
    }
    ORIME_INLINE static columns partials(const kernel_arg* args) {
        return {address<std::byte>(args[Kernel::identity_arg + 2 * result::count]),
                header_value(args, header::leaves) * tree::partial_bytes};
    }
};

/// Makes of a loop, a scan or a reduction what `compiled` takes.
template <class Driver, addressing Kind>
struct chunk {
    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t begin, std::int64_t end) {
        Driver::template run<Kind, Vectorise>(args, begin, end);
    }
};

} // namespace orime::detail::lifted

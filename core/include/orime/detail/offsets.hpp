// A layout as a run-time value, and the offsets of an array's fields in it on the CPU.
#pragma once

#include <orime/detail/kernel_args.hpp>
#include <orime/layout.hpp>

#include <compare>

namespace orime::detail {

/// The functions of a layout that strides cannot describe. `index` and `extents` point to one value for each dimension.
struct layout_code {
    int block; ///< It is N for aosoa<N>, and otherwise 0.
    std::int64_t (*bytes)(const std::int64_t* extents, element_size element);
    /// Gives the offsets of `count` elements, from `index` along the last dimension.
    void (*offsets)(const std::int64_t* index, const std::int64_t* extents, element_size element,
                    field_place<std::int64_t> field, std::int64_t count, std::int64_t* out);
    value_id (*trace)(const value_id* index, const value_id* extents, element_size element,
                      field_place<value_id> field);
};

/// A layout as a run-time value. The default is the declared layout: aos in row-major order.
struct arrangement {
    const layout_code* code = nullptr;
    // The order and the split apply only if `code` is null.
    std::array<std::uint8_t, max_array_rank> order = {0, 1, 2, 3, 4, 5}; ///< The slowest dimension is first.
    bool split = false;                                                  ///< Each field has its own array, as in soa.
    bool is_automatic = false;                                           ///< The layout is still to be chosen.

    friend auto operator<=>(const arrangement&, const arrangement&) = default;
};

/// The positions of a structured array's operands. The runtime fills in the layout, `first` and `whole_extent`.
struct structured_operands {
    static constexpr int data = 0;
    static constexpr int layout = 1;       ///< The arrangement, packed into one kernel argument.
    static constexpr int first = 2;        ///< Where the argument starts in the whole array, along dimension 0.
    static constexpr int whole_extent = 3; ///< The whole array's extent in dimension 0.
    static constexpr int extents = 4;
};

inline kernel_arg to_arg(const arrangement& layout) {
    kernel_arg packed{const_cast<layout_code*>(layout.code), std::uint64_t{layout.split} << 56};
    std::memcpy(&packed.bits, layout.order.data(), layout.order.size());
    return packed;
}

inline arrangement to_arrangement(const kernel_arg& packed) {
    arrangement layout{.code = static_cast<const layout_code*>(packed.buffer), .split = packed.bits >> 56 != 0};
    std::memcpy(layout.order.data(), &packed.bits, layout.order.size());
    return layout;
}

template <int Rank>
using native_index = std::array<std::int64_t, std::size_t{Rank}>;

/// Computes offsets for a layout that is known at compile time.
template <class Layout, int Rank>
struct known_offsets {
    native_index<Rank> extents;

    ORIME_INLINE known_offsets(const kernel_arg& /*layout*/, const native_index<Rank>& whole, element_size)
        : extents(whole) {}
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size element,
                                         field_place<std::int64_t> field) const {
        return Layout::offset(index, extents, element, field);
    }
};

/// Computes offsets for any strided layout. It multiplies by 0 or 1 in place of branching, which hoists out of loops.
template <int Rank>
class strided_offsets {
public:
    ORIME_INLINE strided_offsets(const kernel_arg& packed, const native_index<Rank>& extents, element_size element) {
        const arrangement layout = to_arrangement(packed);
        std::int64_t count = 1;
        for (std::size_t d = Rank; d-- > 0; count *= extents[layout.order[d]]) strides_[layout.order[d]] = count;
        split_ = layout.split ? 1 : 0;
        capacity_ = split_ * soa_capacity(count);
        element_bytes_ = (1 - split_) * element.declared;
    }
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size,
                                         field_place<std::int64_t> field) const {
        std::int64_t position = 0;
        for (std::size_t d = 0; d < Rank; ++d) position += index[d] * strides_[d];
        return position * (element_bytes_ + split_ * field.size) +
               (field.packed * capacity_ + field.declared * (1 - split_));
    }

private:
    native_index<Rank> strides_;
    std::int64_t split_;
    std::int64_t capacity_;
    std::int64_t element_bytes_;
};

/// Computes offsets for any layout, at the cost of an indirect call for each access.
template <int Rank>
class indirect_offsets {
public:
    ORIME_INLINE indirect_offsets(const kernel_arg& packed, const native_index<Rank>& extents, element_size element)
        : code_(to_arrangement(packed).code), extents_(extents), strided_(packed, extents, element) {}
    ORIME_INLINE std::int64_t operator()(const native_index<Rank>& index, element_size element,
                                         field_place<std::int64_t> field) const {
        return code_ == nullptr ? strided_(index, element, field) : call(*code_, index, extents_, element, field);
    }

private:
    /// It is marked pure, so that the compiler drops the calls for fields that the kernel does not use.
    [[gnu::pure, gnu::noinline]] static std::int64_t call(const layout_code& code, native_index<Rank> index,
                                                          native_index<Rank> extents, element_size element,
                                                          field_place<std::int64_t> field) noexcept {
        std::int64_t offset = 0;
        code.offsets(index.data(), extents.data(), element, field, 1, &offset);
        return offset;
    }

    const layout_code* code_;
    native_index<Rank> extents_;
    strided_offsets<Rank> strided_;
};

} // namespace orime::detail

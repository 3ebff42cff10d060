// The arguments that a launch passes to a kernel.
#pragma once

#include <orime/detail/number.hpp>

#include <cstddef>

namespace orime::detail {

/// A kernel argument is either a number in `bits`, or the address that lies `bits` bytes into `buffer`.
struct kernel_arg {
    void* buffer = nullptr;
    std::uint64_t bits = 0;

    friend bool operator==(const kernel_arg&, const kernel_arg&) = default;
};

template <class T>
ORIME_INLINE inline T* address(const kernel_arg& place) {
    return static_cast<T*>(static_cast<void*>(static_cast<std::byte*>(place.buffer) + place.bits));
}

/// A loop's kernel arguments are this header, its operands, and for a reduction one array of partial results for each
/// part. The operands are a gang's extents, the user's arguments, a reduction's identity or a scan's output, and the
/// addresses of the results.
struct header {
    static constexpr int items = 0;
    static constexpr int leaf_length = 1;
    static constexpr int leaves = 2;
    static constexpr int skipped = 3; ///< A CPU's thread that starts within a leaf leaves out this many items.
    static constexpr int first(int dimension) { return 4 + 3 * dimension; }
    static constexpr int step(int dimension) { return first(dimension) + 1; }
    static constexpr int count(int dimension) { return first(dimension) + 2; }
    static constexpr int size(int rank) { return rank == 0 ? 0 : first(rank); }
};

/// Holds the constants of the reduction tree, which docs/reductions.md describes.
struct tree {
    static constexpr int lanes = 256;
    static constexpr int radix = 16; ///< Leaves are joined four levels at a time.
    static constexpr int top = 4096; ///< The identity pads the leaves to this many times a power of the radix.
    static constexpr int partial_bytes = 8;

    static constexpr std::int64_t padded(std::int64_t leaves) {
        std::int64_t width = top;
        while (width < leaves) width *= radix;
        return width;
    }
};

/// It is the last argument of a reduction on the CPU. Threads that share a leaf each run only some of its lanes, and
/// get those back unjoined.
struct lane_window {
    void* unjoined;     ///< It is null if the call runs whole leaves.
    std::int64_t lanes; ///< The call runs this many lanes, from the first.

    ORIME_INLINE explicit lane_window(const kernel_arg& given)
        : unjoined(given.buffer), lanes(static_cast<std::int64_t>(given.bits)) {}

    template <std::size_t Bytes>
    [[nodiscard]] ORIME_INLINE bool takes(const std::byte (&columns)[Bytes]) const {
        if (unjoined != nullptr) __builtin_memcpy(unjoined, columns, Bytes);
        return unjoined != nullptr;
    }
};

/// Says what a native variant may assume about the arrays whose layout is chosen at run time.
enum class addressing {
    declared,
    split,   ///< Records are soa, and dimensions are in their declared order.
    strided, ///< The layouts may mix aos, soa and orders of dimensions.
    indirect ///< The layouts may be of any kind.
};

inline constexpr int max_loop_rank = 4;
inline constexpr int max_gang_lanes = 1024;

ORIME_INLINE inline std::int64_t header_value(const kernel_arg* args, int field) {
    return static_cast<std::int64_t>(args[field].bits);
}

} // namespace orime::detail

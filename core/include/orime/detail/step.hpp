// A loop or a piece of scalar arithmetic with its types erased: all that the compiled runtime sees of user code.
#pragma once

#include <orime/detail/container.hpp>
#include <orime/detail/native_function.hpp>
#include <orime/detail/number.hpp>
#include <orime/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace orime::detail {

class loop_share;
struct loop_piece;
class queue_state;
class storage;
class traced_kernel;

/// std::source_location, which clang 14 cannot take from libstdc++.
struct source_line {
    const char* file;
    int line;

    explicit source_line(const char* file_name = __builtin_FILE(), int number = __builtin_LINE())
        : file(file_name), line(number) {}
};

/// What messages and profiles call some data, as in: copyin "pressure" at main.cpp:12.
struct data_label {
    const char* what = "the array"; ///< Null if the name says it all.
    source_line source = source_line(nullptr, 0);
    std::string name = {};
};

/// An argument before it is known where its data lives.
struct operand {
    std::uint64_t bits = 0;              ///< A number, or an offset into `owner`, or the size of `host`, in bytes.
    void* host = nullptr;                ///< The user's own memory.
    std::shared_ptr<storage> owner = {}; ///< An array or a scalar.
    device_state* foreign = nullptr;     ///< `host` is no memory of the host's, but a buffer of this device.
    container_ref container = {};        ///< The variable that owns `host`.
    int split = -1;                      ///< Of an array that ranks share: the first dimension that is their domain's.
};

/// The numbers that follow the extents of an array that ranks share.
struct distributed_operands {
    static constexpr std::size_t origin = 0;       ///< The first index that this rank has, in the split dimension,
    static constexpr std::size_t whole_extent = 1; ///< and the whole array's extent there.
    static constexpr std::size_t reach = 2;        ///< How many points the halo has on each side, in their order.
    static constexpr std::size_t cuts = 3;         ///< A hash of how the points are shared out.
    static constexpr std::size_t count = 4;
};

/// An argument as a device takes it: a number in `bits`, or the place `bits` bytes into a buffer.
struct slot {
    void* buffer = nullptr;
    std::uint64_t bits = 0;

    friend bool operator==(const slot&, const slot&) = default;
};

template <class T>
ORIME_INLINE inline T* address(const slot& place) {
    return static_cast<T*>(static_cast<void*>(static_cast<std::byte*>(place.buffer) + place.bits));
}

/// A loop's slots are this header, its operands, and for a reduction one array of partial results for each part.
/// The operands are a gang's extents, the arguments, a reduction's identity or a scan's output, and the places of the
/// results.
struct header {
    static constexpr int items = 0;
    static constexpr int leaf_length = 1;
    static constexpr int leaves = 2;
    static constexpr int skipped = 3; ///< The items before the first, which other steps or processes run.
    static constexpr int first(int dimension) { return 4 + 3 * dimension; }
    static constexpr int step(int dimension) { return first(dimension) + 1; }
    static constexpr int count(int dimension) { return first(dimension) + 2; }
    static constexpr int size(int rank) { return rank == 0 ? 0 : first(rank); }
};

/// The constants of the reduction tree, which docs/reductions.md describes.
struct tree {
    static constexpr int lanes = 256;
    static constexpr int radix = 16; ///< Leaves are joined four levels at a time,
    static constexpr int top = 4096; ///< and padded with the identity to this many times a power of the radix.
    static constexpr int partial_bytes = 8;

    static constexpr std::int64_t padded(std::int64_t leaves) {
        std::int64_t width = top;
        while (width < leaves) width *= radix;
        return width;
    }
};

/// What the native code must assume of the arrays whose layout is chosen at run time.
enum class addressing {
    declared,
    split,   ///< Records are soa, and dimensions are in their declared order.
    strided, ///< Any mixture of aos, soa and order.
    indirect ///< Anything.
};

/// One for each kernel type and list of argument types.
struct kernel_code {
    int rank;        ///< 0 for scalar arithmetic.
    void (*trace)(); ///< Its parameters: for a loop the item's position and the indices, then the arguments.
    std::array<native_forms, 4> native; ///< For each kind of addressing that can occur.
    void (*trace_combine)() = nullptr;
    native_function fold = nullptr; ///< Joins the leaves and stores the results.
    join_function join = nullptr;   ///< For a loop that processes share.
    int gang_rank = 0;
    bool is_scan = false; ///< Its native function stores the items' values where the slot after the total says.
    traced_kernel* traced = nullptr;
};

inline constexpr int max_loop_rank = 4;
inline constexpr int max_gang_lanes = 1024;

struct extent {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t step = 1;

    friend bool operator==(const extent&, const extent&) = default;
};

/// The clauses that say how to spread a loop over a device. 0 leaves the choice to the runtime.
struct schedule {
    std::array<std::int64_t, 3> gang = {};
    std::int64_t vector_length = 0;
    std::int64_t num_gangs = 0;
    bool sequential = false;
    bool on_host = false;

    friend bool operator==(const schedule&, const schedule&) = default;
};

struct step {
    kernel_code* code = nullptr;
    extent extents[max_loop_rank] = {};
    std::vector<operand> operands = {};
    device_state* device = nullptr;
    bool follows_data = false; ///< With no device named: run where the operands are, not on the default device.
    std::string label = {};
    source_line source = source_line(nullptr, 0);
    schedule spread = {};
    std::shared_ptr<queue_state> queue = {}; ///< Null for the device's own.
    std::shared_ptr<storage> count = {};     ///< A scalar that takes the place of the only extent.
    number_type count_type = number_type::i64;
    std::shared_ptr<const loop_share> share = {}; ///< If other processes run some of the items.
    std::shared_ptr<const loop_piece> piece = {}; ///< The runtime cuts a share into these.
};

/// Throws input_error unless the number that a clause was given is positive.
std::int64_t require_positive(std::int64_t value, const char* clause);
/// The loop's iterations. It waits for an extent that is a scalar.
std::int64_t items_of(const step& work);

/// Runs the step or, inside orime::record, records it.
void submit(const step& work);

/// Throws input_error for a reduction whose identity, combined with itself, gave something else.
[[noreturn]] void refuse_identity(const step& work);

/// The one friend of the public classes.
struct access {
    static device_state* state(const device& handle) { return handle.state_; }
    static device handle(device_state* state) { return device(state); }

    template <class Span>
    static const operand& operand_of(const Span& foreign) {
        return foreign.memory_;
    }
    template <class Queue>
    static const std::shared_ptr<queue_state>& queue_of(const Queue& handle) {
        return handle.state_;
    }
    template <class Owner>
    static const std::shared_ptr<storage>& storage_of(const Owner& owner) {
        return owner.storage_;
    }
};

} // namespace orime::detail

// A loop or a piece of scalar arithmetic with its types erased: all that the compiled runtime sees of user code.
#pragma once

#include <orime/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace orime::detail {

class storage;
class traced_kernel;

/// std::source_location, which clang 14 cannot take from libstdc++.
struct source_line {
    const char* file;
    int line;

    explicit source_line(const char* file_name = __builtin_FILE(), int number = __builtin_LINE())
        : file(file_name), line(number) {}
};

/// An argument before it is known where its data lives.
struct operand {
    std::uint64_t bits = 0;              ///< A number, or an offset into `owner`, or the size of `host`, in bytes.
    void* host = nullptr;                ///< The user's own memory.
    std::shared_ptr<storage> owner = {}; ///< An array or a scalar.
};

/// An argument as a device takes it: a number in `bits`, or the place `bits` bytes into a buffer.
struct slot {
    void* buffer = nullptr;
    std::uint64_t bits = 0;

    friend bool operator==(const slot&, const slot&) = default;
};

/// A loop's slots are this header, its operands, and for a reduction one array of partial results for each part.
/// The operands are the arguments, then a reduction's identity, then the places of the results.
struct header {
    static constexpr int items = 0;
    static constexpr int leaf_length = 1;
    static constexpr int leaves = 2;
    static constexpr int first(int dimension) { return 3 + 3 * dimension; }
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
};

/// Runs items [begin, end) of a loop, or leaves [begin, end) of a reduction.
using native_function = void (*)(const slot* slots, std::int64_t begin, std::int64_t end) noexcept;

/// The compilations of one native function. All but the first may be null.
struct native_forms {
    native_function baseline = nullptr;
    native_function avx2 = nullptr;
    native_function avx512 = nullptr;
    native_function cautious = nullptr; ///< Set where the compiler may fuse a product into an alternating sum.
    native_function ordered = nullptr;  ///< Without `omp simd`. Every loop has it.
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
    traced_kernel* traced = nullptr;
};

inline constexpr int max_loop_rank = 4;

struct extent {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t step = 1;
};

struct step {
    kernel_code* code = nullptr;
    extent extents[max_loop_rank] = {};
    std::vector<operand> operands = {};
    device_state* device = nullptr;
    bool follows_data = false; ///< With no device named: run where the operands are, not on the default device.
    std::string label = {};
    source_line source = source_line(nullptr, 0);
};

/// Runs the step or, inside orime::record, records it.
void submit(const step& work);

/// Throws input_error for a reduction whose identity, combined with itself, gave something else.
[[noreturn]] void refuse_identity(const step& work);

/// The one friend of the public classes.
struct access {
    static device_state* state(const device& handle) { return handle.state_; }
    static device handle(device_state* state) { return device(state); }

    template <class Owner>
    static const std::shared_ptr<storage>& storage_of(const Owner& owner) {
        return owner.storage_;
    }
};

} // namespace orime::detail

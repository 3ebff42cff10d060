// Describes a loop or a scalar operation with its types erased. This is all that the runtime sees of user code.
#pragma once

#include <orime/detail/container.hpp>
#include <orime/detail/kernel_args.hpp>
#include <orime/detail/native_function.hpp>
#include <orime/device.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace orime::detail {

struct lifted_program;
struct recorded_values;
class loop_share;
struct loop_piece;
class queue_state;
class storage;
class traced_kernel;

/// Stands in for std::source_location, which clang 14 cannot take from libstdc++.
struct source_line {
    const char* file;
    int line;

    explicit source_line(const char* file_name = __builtin_FILE(), int number = __builtin_LINE())
        : file(file_name), line(number) {}
};

/// Names some data in messages and profiles, as in: copyin "pressure" at main.cpp:12.
struct data_label {
    const char* what = "the array"; ///< It is null if `name` is the whole label.
    source_line source = source_line(nullptr, 0);
    std::string name = {};
};

/// An operand is a loop's argument before it is known where its data lives.
struct operand {
    std::uint64_t bits = 0;              ///< This is a number, a byte offset into `owner`, or the bytes of `host`.
    void* host = nullptr;                ///< This points to the user's own memory.
    std::shared_ptr<storage> owner = {}; ///< This is the storage of an array or a scalar.
    device_state* foreign = nullptr;     ///< If it is set, `host` is really a buffer of this device.
    container_ref container = {};        ///< This is the container that owns `host`.
};

/// Returns the first of the new ones.
operand* add_blank_operands(std::vector<operand>& operands, std::size_t count);

/// Holds the compiled forms of a kernel. There is one for each kernel type and list of argument types.
struct kernel_code {
    int rank;        ///< It is 0 for a scalar operation.
    void (*trace)(); ///< Its parameters are a loop's item position and indices, then the arguments.
    std::array<native_variants, 4> native; ///< It is indexed by `addressing`.
    void (*trace_combine)() = nullptr;
    native_function fold = nullptr; ///< It joins the leaves and stores the results.
    join_function join = nullptr;   ///< It joins two partial results of a loop over ranks.
    int gang_rank = 0;
    bool is_scan = false;                   ///< A native scan stores its items' values to the argument after the total.
    const lifted_program* lifted = nullptr; ///< It is set for an ordinary kernel, which has no `trace`.
    traced_kernel* traced = nullptr;        ///< This is the version that was used last.
};

struct extent {
    std::int64_t first = 0;
    std::int64_t last = 0;
    std::int64_t step = 1;

    friend bool operator==(const extent&, const extent&) = default;
};

/// Holds the clauses that say how to spread a loop over a device. A value of 0 leaves the choice to the runtime.
struct schedule {
    std::array<std::int64_t, 3> gang = {};
    std::int64_t vector_length = 0;
    std::int64_t num_gangs = 0;
    bool sequential = false;
    bool on_host = false;
    bool is_inclusive = false; ///< Each sum of a scan includes its own item.

    friend bool operator==(const schedule&, const schedule&) = default;
};

struct loop_request {
    kernel_code* code = nullptr;
    extent extents[max_loop_rank] = {};
    std::vector<operand> operands = {};
    device_state* device = nullptr;
    bool follows_data = false; ///< If no device is named, the loop runs where its operands are.
    std::string label = {};
    source_line source = source_line(nullptr, 0);
    schedule spread = {};
    std::shared_ptr<queue_state> queue = {}; ///< It is null for the device's default queue.
    std::shared_ptr<storage> count = {};     ///< If it is set, this scalar replaces the only extent.
    number_type count_type = number_type::i64;
    std::shared_ptr<const loop_share> share = {};         ///< It is set if other ranks run some of the items.
    std::shared_ptr<const loop_piece> piece = {};         ///< The runtime cuts a share into such pieces.
    std::shared_ptr<const recorded_values> recorded = {}; ///< An ordinary kernel in a graph has read these.
};

/// Throws input_error unless the number that a clause was given is positive.
std::int64_t require_positive(std::int64_t value, const char* clause);
/// Returns the number of iterations. If the extent is a scalar, it waits for that scalar's value.
std::int64_t items_of(const loop_request& work);

/// Runs the loop or scalar operation. Inside orime::record, it records it instead.
void submit(loop_request&& work);

/// Throws input_error for a reduction whose identity, combined with itself, gave something else.
[[noreturn]] void refuse_identity(const loop_request& work);

/// Lets the library reach private members. It is the only friend of the public classes.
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
    /// Makes an empty array a second handle to a storage.
    template <class Array, class Shape>
    static void alias(Array& empty, const std::shared_ptr<storage>& known, const Shape& shape) {
        empty.storage_ = known;
        empty.shape_ = shape;
    }
};

} // namespace orime::detail

// The IR's opcodes, and the functions that a kernel calls to record its statements while it is traced.
#pragma once

#include <orime/detail/arithmetic_probe.hpp>
#include <orime/detail/device_function.hpp>
#include <orime/detail/native_atomic.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orime::detail {

struct arrangement;
struct element_type;

/// A statement's operands are called a, b and c. The predicates in core/ir/function.hpp rely on this order of opcodes.
enum class opcode : std::uint8_t {
    // These give a value and have no side effect.
    constant,  ///< `immediate` holds its bits.
    parameter, ///< `immediate` is its position.
    copy,
    element, ///< Refers to index a of array `immediate`, for a later load or store. b is as for a load.
    load,    ///< Loads index a of array `immediate`. Through a copy of a record, b is its trace::copy_point.
    // A structured array is indexed by a `field`, which lowering turns into a byte offset.
    subscript, ///< Appends index b of array `immediate` to the subscript a of the dimensions before, if any.
    field,     ///< Names field `immediate` of the element at subscript a, or number b of that column at offset c.
    convert,
    bit_cast,
    negate,
    bit_not,
    logical_not,
    add,
    subtract,
    multiply,
    divide,
    remainder,
    bit_and,
    bit_or,
    bit_xor,
    shift_left,
    shift_right,
    less,
    less_equal,
    greater,
    greater_equal,
    equal,
    not_equal,
    select,
    sqrt,
    fma,
    abs,
    floor,
    ceil,
    trunc,
    round,
    rint,
    copysign,
    popcount,        ///< Counts the set bits of an unsigned 32-bit integer.
    device_function, ///< Applies the device's own function `immediate` to a and perhaps b.
    gang_lane,       ///< The lane's index in dimension `immediate` of its gang, counted from the fastest.
    // These three are CUDA's threadIdx.x, blockIdx.x and gridDim.x.
    lane,
    group,
    group_count,
    // This gives a value and has a side effect.
    atomic, ///< Applies b to index a of array `immediate`, as `detail` says. compare_exchange expects c.
    // These open a body, which a matching `end` closes.
    for_each, ///< Loops from a to b in steps of c. Its value is the loop variable.
    if_true,
    otherwise,        ///< Opens the else branch, straight after the end of an if_true.
    each_lane,        ///< Loops over a gang's lanes. Lowering removes this and the next two.
    each_worker,      ///< Loops over the workers of a gang with two dimensions.
    each_worker_lane, ///< Loops over the lanes of one worker.
    forever,
    // These give no value.
    end,
    break_unless,
    assign,    ///< Sets the variable a to b.
    store,     ///< Stores b at index a of array `immediate`.
    result,    ///< Makes a the function's next result.
    declare,   ///< Starts the life of array `immediate`, which the kernel declares itself.
    own_lane,  ///< Asserts that a is the lane's index in dimension b, a constant.
    in_bounds, ///< Asserts that a is in [0, b), where b is a constant. Only the check device tests it.
    barrier,
    fence,
    // Only a lifted_program has these two.
    print_value, ///< Appends a to the values of the next print.
    print        ///< Prints those values with the program's format `immediate`.
};

enum class parameter_kind : std::uint8_t {
    number,
    scalar, ///< A number that is stored in device memory.
    array,
    // The rest are arrays that the kernel declares, and are not arguments.
    shared, ///< The lanes of a group share it.
    local,  ///< Each lane has a private copy.
    table,  ///< Its contents are constant.
    log     ///< orime::print writes it, and the host reads it.
};

namespace trace {

value_id emit(opcode op, number_type type, value_id a = no_value, value_id b = no_value, value_id c = no_value);
value_id constant(number_type type, std::uint64_t bits);
value_id call(device_function which, number_type type, value_id a, value_id b);
value_id parameter(parameter_kind kind, number_type type);
int array_parameter(number_type type);
value_id element(int array, value_id index);

/// Declares a structured array, and the operands between it and its extents. `on_cpu` is the layout that its type
/// gives it on a CPU, which may be automatic.
int structured_parameter(const element_type* element, int rank, const arrangement& on_cpu);
value_id subscript(int array, value_id earlier, value_id index);
/// Records an `element` statement that refers to one field.
value_id field(int array, value_id where, std::int64_t which, value_id ordinal = no_value, value_id offset = no_value);
/// Records a statement that only marks where in the trace a record is copied.
value_id copy_point();
/// Refers to the same element in a copy of its record that was made at `copied`. Natively that copy is still a
/// reference, so any use that could tell the two apart is refused.
value_id copied_element(value_id element, value_id copied);
/// Throws kernel_error unless a fixed array has an item k.
void require_subscript(std::int64_t k, std::int64_t length);

/// Declares an array. A shared one of length 0 has an element for each lane, and there is one such array per type.
int internal_array(parameter_kind kind, number_type type, std::int64_t length);
int table(number_type type, std::span<const std::byte> contents);
value_id gang_lane(int dimension);
/// Allows each lane to change its copy of a variable that was defined outside `each`.
void mark_per_lane(value_id variable);
/// Promises that this variable stays in a register, so that the check for FMA contraction can ignore it.
void mark_register_only(value_id variable);
/// `type` must have the element's size. Throws kernel_error unless `target` is an element that lanes can share.
value_id atomic(atomic_kind kind, number_type type, value_id target, value_id value, value_id expected = no_value);

/// Returns the current contents of a variable or an element, converted to `type`.
value_id read(value_id source, number_type type);
/// Records C++'s implicit promotion of a condition to an integer in &, | or ^.
value_id promote(value_id condition, number_type type);
void write(value_id target, value_id source);

/// Notes that the kernel uses an enum, so that the test data for its trial run must be valid for any enum.
void note_enum();

/// Allocates the object behind a reference to an element. It lives as long as the trace.
void* allocate_reference(std::size_t bytes, std::size_t alignment);

/// Notes the address of the function that runs the user's kernel, for is_provably_pure.
void note_kernel(const void* code);

/// Returns whether the body at `opener`, which has run `runs` times, should run now. If not, it records the `end`.
bool continue_body(value_id opener, int runs);
void note_early_exit() noexcept;

/// The body of a condition or a loop: `for (body b(...); b.next();) statements`.
/// The tracer decides how often it runs, to find plain variables that change inside it.
class body {
public:
    explicit body(opcode opener, value_id a = no_value, value_id b = no_value, value_id c = no_value)
        : opener_(emit(opener, number_type::i64, a, b, c)) {}
    body(const body&) = delete;
    body& operator=(const body&) = delete;
    ~body() {
        if (!closed_) note_early_exit();
    }

    bool next() {
        closed_ = !continue_body(opener_, runs_++);
        return !closed_;
    }
    [[nodiscard]] value_id opener() const { return opener_; }

private:
    value_id opener_;
    int runs_ = 0;
    bool closed_ = false;
};

} // namespace trace
} // namespace orime::detail

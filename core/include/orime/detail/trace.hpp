// What the symbolic form of a kernel calls to record its statements.
#pragma once

#include <orime/detail/arithmetic_probe.hpp>
#include <orime/detail/device_function.hpp>
#include <orime/detail/number.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace orime::detail {

struct element_type;

/// A value is named by the position of the statement that defines it.
using value_id = std::int32_t;
inline constexpr value_id no_value = -1;

/// Operands are a, b and c. The order of the groups matters: see core/ir/function.hpp.
enum class opcode : std::uint8_t {
    // Values without effects.
    constant,  ///< immediate: its bits
    parameter, ///< immediate: which
    copy,
    element, ///< Index a, kept for a later load or store of array parameter `immediate`. b is as for a load.
    load,    ///< Index a of array parameter `immediate`. Through the copy of a record, b is the moment of that copy.
    // The index of an array with structure is a field. Lowering turns it into a byte offset.
    subscript, ///< Index b of array parameter `immediate`, after the subscript a of the dimension before, if any.
    field,     ///< Field `immediate` of the element at subscript a; or number b of that column, at declared offset c.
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
    device_function, ///< The device's own function `immediate`, of a and perhaps b.
    gang_lane,       ///< The lane's index in dimension `immediate` of its gang, counted from the fastest.
    lane,
    group,
    group_count,
    // Values with effects.
    atomic, ///< Applies b to index a of array parameter `immediate`; `detail` says how. c is what it must equal.
    // Openers of a body, which a matching `end` closes.
    for_each, ///< The variable of a loop from a to b in steps of c.
    if_true,
    otherwise,        ///< Follows the end of an if_true.
    each_lane,        ///< Of a gang. Lowering removes these three.
    each_worker,      ///< Of a gang with two dimensions.
    each_worker_lane, ///< Of one worker.
    forever,
    // Effects alone.
    end,
    break_unless,
    assign,    ///< a = b
    store,     ///< b into index a of array parameter `immediate`
    result,    ///< a is the function's next result
    declare,   ///< Array parameter `immediate` is the kernel's own, and begins here.
    own_lane,  ///< a must be the lane's index in the dimension that is the constant b.
    in_bounds, ///< a must be at least 0, and less than the constant b. Only the interpreter looks.
    barrier,
    fence
};

enum class parameter_kind : std::uint8_t {
    number,
    scalar, ///< A number that waits in device memory.
    array,
    // The kernel's own arrays, which are no arguments:
    shared, ///< The lanes of a group share it.
    local,  ///< Each lane has one.
    table,  ///< Constant.
    log     ///< What orime::print leaves for the host.
};

enum class atomic_kind : std::uint8_t { add, min, max, bit_and, bit_or, bit_xor, exchange, compare_exchange };

namespace trace {

value_id emit(opcode op, number_type type, value_id a = no_value, value_id b = no_value, value_id c = no_value);
value_id constant(number_type type, std::uint64_t bits);
value_id call(device_function which, number_type type, value_id a, value_id b);
value_id parameter(parameter_kind kind, number_type type);
int array_parameter(number_type type);
value_id element(int array, value_id index);

/// Declares the array, and the operands between it and its extents. `flexible`: the CPU's layout is not in its type.
int structured_parameter(const element_type* element, int rank, bool flexible);
value_id subscript(int array, value_id earlier, value_id index);
/// An element statement for a field.
value_id field(int array, value_id where, std::int64_t which, value_id ordinal = no_value, value_id offset = no_value);
/// A statement that only marks its position in the trace.
value_id moment();
/// The same element, in a copy of its record made at the moment `copied`. The native form has no copy, but a reference,
/// so whatever could tell the two apart is refused.
value_id copied_element(value_id element, value_id copied);
/// Throws kernel_error unless a fixed array has an item k.
void require_subscript(std::int64_t k, std::int64_t length);

/// A shared array of length 0 has an element for each lane, and is the same for all that ask for its type.
int own_array(parameter_kind kind, number_type type, std::int64_t length);
int table(number_type type, std::span<const std::byte> contents);
value_id gang_lane(int dimension);
/// Lets each lane change this variable of the gang's.
void mark_per_lane(value_id variable);
/// Promises that this variable is the library's own and stays in a register, so that it cannot invite fusion.
void mark_unpaired(value_id variable);
/// `type` has the size of the element. Throws kernel_error unless `target` is one that lanes can share.
value_id atomic(atomic_kind kind, number_type type, value_id target, value_id value, value_id expected = no_value);

/// The present contents of a variable or an element, as `type`.
value_id read(value_id source, number_type type);
/// A condition as the integer that C++ makes of it in &, | or ^.
value_id promote(value_id condition, number_type type);
void write(value_id target, value_id source);

/// Made-up data must then suit any enum.
void note_enum();

/// Room for the object behind a reference to an element. It lasts as long as the trace.
void* allocate_place(std::size_t bytes, std::size_t alignment);

/// The machine code that is about to run the user's kernel.
void note_kernel(const void* code);

/// Whether the body at `opener`, which has run `runs` times, should run now. If not, it is closed.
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

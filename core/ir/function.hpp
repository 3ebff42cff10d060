// The IR: a flat list of statements, in which the body of a loop or a condition runs from its opener to an `end`. It is
// not in SSA form, since any value may later be the target of an `assign`. trace.hpp lists the opcodes.
#pragma once

#include <orime/detail/structure.hpp>
#include <orime/detail/trace.hpp>
#include <orime/error.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <string>
#include <vector>

namespace orime::detail {

/// Reports a bug in Orime. No input should be able to cause it.
class internal_error : public error {
public:
    explicit internal_error(const std::string& cause)
        : error("a fault in Orime, which we ask you to report: " + cause) {}
};

using field_set = std::bitset<max_fields>;

inline field_set first_fields(std::size_t count) { return ~field_set() >> (max_fields - count); }

} // namespace orime::detail

namespace orime::detail::ir {

struct statement {
    opcode op;
    number_type type;
    std::array<value_id, 3> operands = {no_value, no_value, no_value};
    std::uint64_t immediate = 0;
    /// Holds an atomic's kind, the alignment of a load or store if that exceeds its size, or one of the marks below.
    std::uint8_t detail = 0;
    std::uint32_t site = 0; ///< In an ordinary kernel, it is the user's line: see lifted_program::sites.

    friend bool operator==(const statement&, const statement&) = default;
};

/// Marks a variable of which each lane of a gang may change its own copy.
inline constexpr std::uint8_t per_lane_mark = 1;
/// Marks a variable of the library's that stays in a register: see trace::mark_register_only.
inline constexpr std::uint8_t register_only_mark = 2;
/// Marks a loop that the device's compiler is asked to unroll.
inline constexpr std::uint8_t unroll_mark = 1;

struct parameter {
    parameter_kind kind;
    number_type type;
    bool read = false;
    bool written = false;
    bool no_alias = false;   ///< No other parameter aliases it while either is written, so it is `restrict`.
    bool coherent = false;   ///< Other groups write it during the launch.
    bool acquires = false;   ///< Its loads have acquire semantics.
    std::int64_t length = 0; ///< The number of elements, for an array that the kernel declares.
    int arg = -1;            ///< After lowering, the index of its kernel argument in the launch.
    bool bytewise = false;   ///< Its indices are byte offsets, and each access has its own type.
    // The next four describe a structured array, until lowering makes it bytewise.
    const element_type* element = nullptr;
    int rank = 1;
    bool has_dynamic_layout = false;          ///< Its layout on a CPU is chosen at run time.
    arrangement native_layout = {};           ///< A traced kernel's plainest native form reads this layout.
    std::vector<std::uint64_t> contents = {}; ///< The elements of a constant table.
    std::string name = {};                    ///< Its name in the generated source.
    std::string variable = {};                ///< In an ordinary kernel, it is the name of the user's variable.
};

/// Returns whether the kernel declares this array itself, and does not get it as an argument.
constexpr bool is_internal_array(parameter_kind kind) { return kind >= parameter_kind::shared; }

struct function {
    std::vector<parameter> parameters;
    std::vector<statement> statements;
    // The next two are set only in a trace that no pass has changed.
    bool has_enums = false;
    const void* machine_code = nullptr; ///< The address of the user's kernel, for is_provably_pure.

    [[nodiscard]] const statement& operator[](value_id id) const { return statements[static_cast<std::size_t>(id)]; }
    [[nodiscard]] value_id size() const { return static_cast<value_id>(statements.size()); }
    [[nodiscard]] bool contains(opcode op) const {
        return std::ranges::find(statements, op, &statement::op) != statements.end();
    }
    [[nodiscard]] bool contains(parameter_kind kind) const {
        return std::ranges::find(parameters, kind, &parameter::kind) != parameters.end();
    }
};

/// A lowered kernel. Every lane (thread) of every group (block) runs `code`, and a group has `lanes` lanes.
struct kernel {
    std::string name;
    int lanes;
    function code;
    /// Resident blocks per SM, as in __launch_bounds__, or 0 for no request. Fewer leave each thread more registers.
    int resident_groups = 0;
};

/// A table with an entry for each value of a function.
template <class T>
class per_value {
public:
    explicit per_value(const function& code, const T& initial = {}) : entries_(code.statements.size(), initial) {}

    typename std::vector<T>::reference operator[](value_id id) { return entries_[static_cast<std::size_t>(id)]; }
    typename std::vector<T>::const_reference operator[](value_id id) const {
        return entries_[static_cast<std::size_t>(id)];
    }

private:
    std::vector<T> entries_;
};

inline void rename_operands(statement& user, const per_value<value_id>& names) {
    for (value_id& operand : user.operands)
        if (operand != no_value) operand = names[operand];
}

constexpr bool is_pure(opcode op) { return op < opcode::atomic; }
constexpr bool opens_body(opcode op) { return op >= opcode::for_each && op <= opcode::forever; }
constexpr bool spreads_lanes(opcode op) { return op >= opcode::each_lane && op <= opcode::each_worker_lane; }
constexpr bool is_loop(opcode op) { return op == opcode::for_each || op == opcode::forever || spreads_lanes(op); }
constexpr bool accesses_array(opcode op) {
    return op == opcode::element || op == opcode::load || op == opcode::store || op == opcode::atomic;
}
constexpr bool is_floating(number_type type) { return type == number_type::f32 || type == number_type::f64; }

constexpr bool is_signed(number_type type) {
    return type == number_type::i8 || type == number_type::i16 || type == number_type::i32 || type == number_type::i64;
}

constexpr std::size_t size_of(number_type type) {
    constexpr std::array<std::size_t, 11> sizes = {1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return sizes[static_cast<std::size_t>(type)];
}

constexpr number_type unsigned_type(std::size_t size) {
    constexpr std::array types{number_type::u8, number_type::u16, number_type::u32, number_type::u64};
    return types[static_cast<std::size_t>(std::countr_zero(size))];
}

} // namespace orime::detail::ir

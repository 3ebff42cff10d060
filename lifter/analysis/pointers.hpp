// Finds where each pointer of a kernel may point. No pointer survives in the IR: each becomes an index into a root,
// which is one of the arrays or objects that the kernel can reach.
#pragma once

#include "lifter/analysis/control_flow.hpp"
#include "lifter/analysis/host_values.hpp"
#include "lifter/prepare/entries.hpp"
#include "lifter/prepare/variable_names.hpp"

#include <deque>

namespace orime::lifter {

enum class root_kind {
    nowhere, ///< A null pointer.
    // These are on the host, at the address `base`.
    object,        ///< The lambda, a global, or whatever a reference or a raw pointer refers to.
    fixed_array,   ///< A C array or a std::array.
    span,          ///< The elements of a std::span.
    vector,        ///< The elements of a std::vector.
    vector_header, ///< The std::vector itself.
    // The pointer to the storage of these is at `base`.
    array,
    scalar,
    // The kernel declares these.
    local,
    table,
    shared,
    per_lane,
    // These are the arguments of a reduction's functions.
    input,
    result
};

struct root {
    root_kind kind = root_kind::nowhere;
    host_id base = -1;
    host_id size = -1;            ///< This is a span's size in bytes.
    std::int64_t bytes = 0;       ///< This is the size where it is a constant, and else 0.
    llvm::value origin = nullptr; ///< This value declares it, or is the first marker that names it.
    llvm::type type = nullptr;    ///< Where it is declared with a type, this is that type.
    std::string name = {};
    bool is_variable = false; ///< It is surely one object, and not where a raw pointer leads.
    bool is_member = false;
    bool holds_pointers = false;
    bool is_subscripted = false;
};

/// Says that a pointer stays within an array that is a member of a struct.
struct window {
    std::int64_t offset;
    std::int64_t stride; ///< As for a target, the array starts at `offset` plus a multiple of this.
    std::int64_t bytes;

    friend bool operator==(const window&, const window&) = default;
};

/// The pointer is `offset` bytes into the root, plus some multiple of `stride`.
struct target {
    std::size_t root = 0;
    std::int64_t offset = 0;
    std::int64_t stride = 0;
    bool varies = false;     ///< It is also some number of whole elements further on.
    bool is_indexed = false; ///< It has been through a subscript or a loop, so what it points to is no root of its own.
    std::optional<window> within = {};

    [[nodiscard]] bool is_constant() const { return stride == 0 && !varies; }
    /// Returns whether each pointer that `other` describes is also one of these.
    [[nodiscard]] bool covers(const target& other) const;
    friend bool operator==(const target&, const target&) = default;
};

class pointer_analysis {
public:
    /// Throws a refusal for a pointer that it cannot follow.
    pointer_analysis(llvm::value function, bool is_combine, const kernel_entry& entry, const control_flow& flow,
                     host_values& host, const variable_names& names);

    /// A pointer that is derived from another has its targets in the same order. Those of a select are the first
    /// arm's and then the second's.
    const std::vector<target>& targets_of(llvm::value pointer);
    [[nodiscard]] const std::deque<root>& roots() const { return roots_; }

    /// Returns the address on the host for one of a pointer's targets, if that is the same in each iteration.
    std::optional<host_id> host_address(llvm::value pointer, const target& one);
    [[nodiscard]] bool is_in_closure(const root& own) const { return own.base >= 0 && host_.is_in_closure(own.base); }
    [[nodiscard]] std::string name_of(llvm::value pointer) const { return names_.of(pointer, entry_.closure); }

private:
    std::vector<target> compute(llvm::value pointer);
    std::size_t find_root(const root& made);
    target of_global(llvm::value global);
    target of_marker(llvm::value call);
    target loaded_from(llvm::value load, const target& place);
    target marked(llvm::value call, target given);
    std::vector<target> joined(llvm::value phi);
    host_id require_host_address(llvm::value pointer, const target& one);
    host_id require_host_value(llvm::value given);

    const kernel_entry& entry_;
    const control_flow& flow_;
    host_values& host_;
    const variable_names& names_;
    std::deque<root> roots_ = {root{}};
    std::map<std::tuple<root_kind, host_id, host_id, std::int64_t, llvm::value>, std::size_t> root_ids_;
    std::unordered_map<llvm::value, std::vector<target>> targets_;
    llvm::value current_ = nullptr; ///< A refusal names this instruction.
};

} // namespace orime::lifter

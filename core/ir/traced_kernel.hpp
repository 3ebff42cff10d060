// Holds the trace of one kernel and the results of analysing it. It lives until the program ends.
#pragma once

#include "core/ir/access_pattern.hpp"
#include "core/ir/index_slice.hpp"

#include <orime/detail/share.hpp>

#include <map>

namespace orime::detail {

struct array_use {
    field_set touched;
    field_set written;
    bool reaches_other_items = false; ///< Some access is not at the loop's own indices.
    // These two are set only for a structured array.
    ir::access_pattern on_cpu;
    ir::access_pattern on_gpu;
};

/// A loop over ranks may read an operand's halo in these directions.
struct halo_read {
    std::size_t operand;
    direction_set directions;
    bool is_seen = false; ///< An iteration was found that reads another point, or one that its data chooses.
};

/// Records the extents, numbers and overlaps of a launch in which the proofs found no fault.
struct proven_launch {
    std::vector<std::uint64_t> words;
    std::vector<halo_read> halo_reads;
    std::map<std::size_t, bool> is_overwritten = {}; ///< It has the operands of which that has been asked.
};

/// Returns the distance from an array's operand to the operand that holds its first extent.
inline std::size_t first_extent(const ir::parameter& array) {
    return array.element == nullptr ? 1 : structured_operands::extents;
}

class traced_kernel {
public:
    /// Throws kernel_error for a kernel that breaks a rule of the language.
    explicit traced_kernel(const kernel_code& code, bool is_library_code = false);
    /// Takes the IR of an ordinary kernel, and throws in the same way.
    traced_kernel(const kernel_code& code, const ir::function& body, const ir::function& combine);

    /// Returns whether tracing it now would give the same IR. It would not if a global that it reads has changed.
    [[nodiscard]] bool is_current() const;
    /// A pure kernel reads no mutable global, so it never needs to be traced again.
    [[nodiscard]] bool is_pure() const { return is_pure_; }
    /// The library's own kernels are spared the checks for users' mistakes.
    [[nodiscard]] bool is_library_code() const { return is_library_code_; }

    [[nodiscard]] int rank() const { return code_.rank; }
    [[nodiscard]] bool is_reduction() const { return code_.fold != nullptr; }
    [[nodiscard]] bool is_scan() const { return code_.is_scan; }
    /// Returns whether it is a loop with no result.
    [[nodiscard]] bool is_plain_loop() const { return rank() > 0 && !is_reduction() && !is_scan(); }
    /// Whether any operand is an array of records, or of several dimensions, and so has a layout.
    [[nodiscard]] bool has_structure() const { return has_structure_; }
    [[nodiscard]] bool prints() const { return prints_; }
    [[nodiscard]] const kernel_code& code() const { return code_; }
    [[nodiscard]] const ir::function& body() const { return body_; }
    /// Returns the body with its dead values, which the native form may still compute.
    [[nodiscard]] const ir::function& recorded_body() const { return first_body_; }
    [[nodiscard]] const ir::function& combine() const { return combine_; }

    /// Returns a parameter for each operand: the arguments, a reduction's identity, and the results.
    /// A gang's extents and a scan's output count as arguments.
    [[nodiscard]] const std::vector<ir::parameter>& operands() const { return operands_; }
    [[nodiscard]] int argument_count() const { return argument_count_; }
    [[nodiscard]] int result_count() const { return result_count_; }
    [[nodiscard]] std::span<const ir::parameter> results() const {
        return std::span(operands_).last(static_cast<std::size_t>(result_count_));
    }

    /// Lists the operands that are arrays which the kernel reads or writes.
    [[nodiscard]] const std::vector<std::size_t>& used_arrays() const { return used_arrays_; }
    /// A record of ranges may bring many arrays that the kernel does not use. These three let a launch skip those.
    [[nodiscard]] const std::vector<std::size_t>& numbers() const { return numbers_; }
    /// Lists the scalars, the used arrays, and the arrays with structure.
    [[nodiscard]] const std::vector<std::size_t>& places() const { return places_; }
    /// Lists the arrays whose elements or extents the kernel uses.
    [[nodiscard]] const std::vector<std::size_t>& arrays() const { return arrays_; }
    [[nodiscard]] const ir::index_slice& indices() const { return indices_; }
    /// Lists the operands that decide which elements the kernel accesses, and whether those are in bounds.
    [[nodiscard]] const std::vector<std::size_t>& operands_of_indices() const { return operands_of_indices_; }
    /// Lists the pairs of operands that must not share memory. See ir::find_stale_copies.
    [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& stale_copies() const { return stale_copies_; }
    [[nodiscard]] std::vector<proven_launch>& proven_launches() { return proven_launches_; }

    [[nodiscard]] const array_use& use_of(std::size_t operand) const { return uses_[operand]; }
    /// Returns the position of the first operand among the body's parameters.
    [[nodiscard]] int first_argument() const { return rank() == 0 ? 0 : 1 + rank(); }

    /// Returns the position of a scan's output among the operands.
    [[nodiscard]] std::size_t scan_output() const { return static_cast<std::size_t>(argument_count_) - 2; }
    [[nodiscard]] number_type scanned_type() const { return operands_.back().type; }
    /// Returns an upper bound on the shared memory that a gang of this shape needs.
    [[nodiscard]] std::int64_t shared_bytes(std::int64_t lanes, std::int64_t workers) const;
    [[nodiscard]] bool has_inner_loops() const { return has_inner_loops_; }

private:
    void analyse();
    void find_uses();
    void find_index_operands();

    const kernel_code& code_;
    bool is_library_code_;
    bool is_pure_;
    ir::function first_body_;
    ir::function first_combine_;
    ir::function body_;
    ir::function combine_;
    std::vector<ir::parameter> operands_;
    int argument_count_ = 0;
    int result_count_ = 0;
    std::vector<array_use> uses_;
    bool has_inner_loops_ = false;
    bool prints_ = false;
    bool has_structure_ = false;
    std::vector<std::size_t> arrays_;
    std::vector<std::size_t> used_arrays_;
    std::vector<std::size_t> numbers_;
    std::vector<std::size_t> places_;
    ir::index_slice indices_;
    std::vector<std::size_t> operands_of_indices_;
    std::vector<std::pair<std::size_t, std::size_t>> stale_copies_;
    std::vector<proven_launch> proven_launches_;
};

} // namespace orime::detail

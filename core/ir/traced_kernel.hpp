// What tracing found out about one kernel. It lives until the program ends.
#pragma once

#include "core/ir/access_pattern.hpp"
#include "core/ir/index_slice.hpp"
#include "core/ir/native_choice.hpp"

#include <orime/detail/step.hpp>

namespace orime::detail {

struct array_use {
    field_set touched;
    field_set written;
    bool reaches_other_items = false; ///< Some access is not at the loop's own indices.
    // Only for an array with structure:
    ir::access_pattern on_cpu;
    ir::access_pattern on_gpu;
};

/// Extents, numbers and overlaps with which a launch could not be shown to be wrong.
struct proven_launch {
    std::vector<std::uint64_t> words;
    std::vector<std::size_t> halo_readers; ///< The operands whose halo a loop over ranks may read.
};

/// Where an array's extents are among the operands, counted from its own.
inline std::size_t first_extent(const ir::parameter& array) {
    return array.element == nullptr ? 1 : structured_operands::extents;
}

class traced_kernel {
public:
    /// Throws kernel_error for a kernel that breaks a rule of the language.
    explicit traced_kernel(const kernel_code& code, bool is_library_code = false);

    /// Whether tracing it now would give the same. It would not if a global that it reads has changed.
    [[nodiscard]] bool is_current() const;
    /// It is known to be current for ever.
    [[nodiscard]] bool is_pure() const { return is_pure_; }
    /// The library's own kernels are spared the checks for users' mistakes.
    [[nodiscard]] bool is_library_code() const { return is_library_code_; }

    [[nodiscard]] int rank() const { return code_.rank; }
    [[nodiscard]] bool is_reduction() const { return code_.trace_combine != nullptr; }
    [[nodiscard]] bool is_scan() const { return code_.is_scan; }
    /// A loop that gives no result.
    [[nodiscard]] bool is_plain_loop() const { return rank() > 0 && !is_reduction() && !is_scan(); }
    [[nodiscard]] bool prints() const { return prints_; }
    [[nodiscard]] const kernel_code& code() const { return code_; }
    [[nodiscard]] const ir::function& body() const { return body_; }
    /// With the values that nothing uses, which the native form may still compute.
    [[nodiscard]] const ir::function& recorded_body() const { return first_body_; }
    [[nodiscard]] const ir::function& combine() const { return combine_; }

    /// One for each operand of a step: the arguments, a reduction's identity, and the results.
    /// A gang's extents and a scan's output count as arguments.
    [[nodiscard]] const std::vector<ir::parameter>& operands() const { return operands_; }
    [[nodiscard]] int argument_count() const { return argument_count_; }
    [[nodiscard]] int result_count() const { return result_count_; }
    [[nodiscard]] std::span<const ir::parameter> results() const {
        return std::span(operands_).last(static_cast<std::size_t>(result_count_));
    }

    /// The operands that are arrays, and those of them that the kernel reads or writes.
    [[nodiscard]] const std::vector<std::size_t>& arrays() const { return arrays_; }
    [[nodiscard]] const std::vector<std::size_t>& used_arrays() const { return used_arrays_; }
    [[nodiscard]] const ir::index_slice& indices() const { return indices_; }
    /// The operands that decide which elements it reaches, and whether those exist.
    [[nodiscard]] const std::vector<std::size_t>& operands_of_indices() const { return operands_of_indices_; }
    /// Operands that must not share memory: see ir::find_stale_copies.
    [[nodiscard]] const std::vector<std::pair<std::size_t, std::size_t>>& stale_copies() const { return stale_copies_; }
    [[nodiscard]] std::vector<proven_launch>& proven_launches() { return proven_launches_; }

    /// What the kernel does with the array that is this operand.
    [[nodiscard]] const array_use& use_of(std::size_t operand) const { return uses_[operand]; }
    /// The position among the body's parameters of the first operand.
    [[nodiscard]] int first_argument() const { return rank() == 0 ? 0 : 1 + rank(); }

    /// The widest form that this CPU runs and that keeps the bits. `aliased`: a written array overlaps another.
    [[nodiscard]] native_function native(addressing kind = addressing::declared, bool aliased = false) const {
        return (aliased ? native_.aliased : native_.apart)[static_cast<std::size_t>(kind)];
    }
    /// The operand that is a scan's output.
    [[nodiscard]] std::size_t scan_output() const { return static_cast<std::size_t>(argument_count_) - 2; }
    [[nodiscard]] number_type scanned_type() const { return operands_.back().type; }
    /// The most that a gang of this shape needs.
    [[nodiscard]] std::int64_t shared_bytes(std::int64_t lanes, std::int64_t workers) const;
    [[nodiscard]] bool has_inner_loops() const { return has_inner_loops_; }

private:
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
    native_choice native_;
    bool has_inner_loops_ = false;
    bool prints_ = false;
    std::vector<std::size_t> arrays_;
    std::vector<std::size_t> used_arrays_;
    ir::index_slice indices_;
    std::vector<std::size_t> operands_of_indices_;
    std::vector<std::pair<std::size_t, std::size_t>> stale_copies_;
    std::vector<proven_launch> proven_launches_;
};

} // namespace orime::detail

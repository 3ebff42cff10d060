// What tracing found out about one kernel. It is made once, and lives until the program ends.
#pragma once

#include "core/ir/access_pattern.hpp"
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

class traced_kernel {
public:
    /// Throws kernel_error for a kernel that breaks a rule of the language.
    explicit traced_kernel(const kernel_code& code);

    /// Traces again at launches 2, 4, 8, ... and throws kernel_error, now and ever after, if the kernel has changed.
    void count_launch();

    [[nodiscard]] int rank() const { return code_.rank; }
    [[nodiscard]] bool is_reduction() const { return code_.trace_combine != nullptr; }
    [[nodiscard]] bool is_scan() const { return code_.is_scan; }
    /// A loop that gives no result.
    [[nodiscard]] bool is_plain_loop() const { return rank() > 0 && !is_reduction() && !is_scan(); }
    [[nodiscard]] bool prints() const { return prints_; }
    [[nodiscard]] const kernel_code& code() const { return code_; }
    [[nodiscard]] const ir::function& body() const { return body_; }
    [[nodiscard]] const ir::function& combine() const { return combine_; }

    /// One for each operand of a step: the arguments, a reduction's identity, and the results.
    /// A gang's extents and a scan's output count as arguments.
    [[nodiscard]] const std::vector<ir::parameter>& operands() const { return operands_; }
    [[nodiscard]] int argument_count() const { return argument_count_; }
    [[nodiscard]] int result_count() const { return result_count_; }
    [[nodiscard]] std::span<const ir::parameter> results() const {
        return std::span(operands_).last(static_cast<std::size_t>(result_count_));
    }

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

    const kernel_code& code_;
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
    std::uint64_t launches_ = 0;
    bool changed_ = false;
};

} // namespace orime::detail

// What tracing found out about one kernel. It is made once, and lives until the program ends.
#pragma once

#include "core/ir/function.hpp"

#include <orime/detail/step.hpp>

namespace orime::detail {

class traced_kernel {
public:
    /// Throws kernel_error for a kernel that breaks a rule of the language.
    explicit traced_kernel(const kernel_code& code);

    /// Traces again at launches 2, 4, 8, ... and throws kernel_error, now and ever after, if the kernel has changed.
    void count_launch();

    [[nodiscard]] int rank() const { return code_.rank; }
    [[nodiscard]] bool is_reduction() const { return code_.trace_combine != nullptr; }
    [[nodiscard]] const kernel_code& code() const { return code_; }
    [[nodiscard]] const ir::function& body() const { return body_; }
    [[nodiscard]] const ir::function& combine() const { return combine_; }

    /// One for each operand of a step: the arguments, a reduction's identity, and the results.
    [[nodiscard]] const std::vector<ir::parameter>& operands() const { return operands_; }
    [[nodiscard]] int argument_count() const { return argument_count_; }
    [[nodiscard]] int result_count() const { return result_count_; }

    /// The widest form that this CPU runs and that keeps the bits. `aliased`: a written array overlaps another.
    [[nodiscard]] native_function native(bool aliased = false) const { return aliased ? native_if_aliased_ : native_; }
    [[nodiscard]] bool has_inner_loops() const { return has_inner_loops_; }

private:
    const kernel_code& code_;
    ir::function first_body_;
    ir::function first_combine_;
    ir::function body_;
    ir::function combine_;
    std::vector<ir::parameter> operands_;
    int argument_count_ = 0;
    int result_count_ = 0;
    native_function native_ = nullptr;
    native_function native_if_aliased_ = nullptr;
    bool has_inner_loops_ = false;
    std::uint64_t launches_ = 0;
    bool changed_ = false;
};

} // namespace orime::detail

// Binds a loop: it turns each operand into kernel arguments, and uploads the arrays that are stale on the device.
#pragma once

#include "core/runtime/bind/staging.hpp"
#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// A bound loop holds the kernel arguments of a resolved loop.
struct bound_loop {
    const traced_kernel* kernel;
    const resolved_loop* resolved;
    std::vector<kernel_arg> args; ///< The header comes first, and then the operands.
    kernel_arg count = {};        ///< This is the scalar that is the loop's extent, if there is one.

    [[nodiscard]] std::int64_t field(int which) const {
        return static_cast<std::int64_t>(args[static_cast<std::size_t>(which)].bits);
    }
    /// Returns the kernel arguments from operand k on.
    [[nodiscard]] std::span<const kernel_arg> from_operand(std::size_t k) const {
        return std::span(args).subspan(static_cast<std::size_t>(header::size(kernel->rank())) + k);
    }
    /// Calls visit(k, layout) for each operand k that is a structured array.
    template <std::invocable<std::size_t, const arrangement&> Visit>
    void for_each_layout(const Visit& visit) const {
        for (const std::size_t k : kernel->places())
            if (kernel->operands()[k].element != nullptr)
                visit(k, to_arrangement(from_operand(k)[structured_operands::layout]));
    }
};

std::vector<kernel_arg> header_args(const resolved_loop& work);

/// Throws input_error unless all of the user's memory that the loop needs is in a data region on `device`.
void require_present(const resolved_loop& work, device_state& device);

/// The layouts must have been settled by an `arranger`.
bound_loop bind(const resolved_loop& work, device_state& device, const staging& copies = {});

/// Returns arguments that are equal where the real ones would be, but point to nothing. No data is touched.
bound_loop bind_placeholders(const resolved_loop& work);

} // namespace orime::detail

#include "core/lowering/kernel_key.hpp"

namespace orime::detail {

int kernel_key::first_arg(std::size_t k) const {
    int arg = 0;
    for (const traced_kernel* earlier : std::span(kernels).first(k)) arg += arg_count(*earlier);
    return arg;
}

int scratch_arg(const traced_kernel& kernel) {
    return header::size(kernel.rank()) + static_cast<int>(kernel.operands().size());
}

int arg_count(const traced_kernel& kernel) {
    const int scratch = kernel.is_reduction() ? kernel.result_count() + 1 : kernel.is_scan() ? 1 : 0;
    return scratch_arg(kernel) + scratch + (kernel.prints() ? 1 : 0);
}

} // namespace orime::detail

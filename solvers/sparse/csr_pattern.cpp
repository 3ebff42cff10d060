#include "solvers/sparse/csr_pattern.hpp"

namespace orime::detail {

void csr_pattern::allocate_rows() {
    const scalar<std::int64_t> total = device_rows{target, start.size()}
                                           .with("row_starts", std::as_const(start))
                                           .exclusive_scan(start, element_of_row{});
    column = array<std::int32_t>(total.get());
}

} // namespace orime::detail

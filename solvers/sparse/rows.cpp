#include "solvers/sparse/rows.hpp"

namespace orime::detail {

row_loop device_rows::named(std::string_view label) const {
    return row_loop({.extents = {{offset - first(), offset + total - first()}}, .share = share})
        .named(label)
        .on(device);
}

} // namespace orime::detail

// Binary search inside a kernel.
#pragma once

#include <orime/control.hpp>
#include <orime/math.hpp>

namespace orime::detail {

/// As std::lower_bound, over values[first] to values[last - 1].
auto lower_bound_index(auto values, auto first, auto last, auto wanted) {
    auto low = local(wanted, cast<std::int64_t>(first));
    auto high = local(wanted, cast<std::int64_t>(last));
    repeat_while([&] { return low < high; },
                 [&] {
                     const auto middle = (low + high) >> 1;
                     const auto below = values[middle] < wanted;
                     low = select(below, middle + 1, low);
                     high = select(below, high, middle);
                 });
    return low;
}

} // namespace orime::detail

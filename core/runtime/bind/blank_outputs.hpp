// Spares a new array its zeros if the first loop sets all of it. On a GPU they would cost a launch, and on a CPU one
// thread would take a small array's cache lines from the others.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

#include <boost/container/small_vector.hpp>

namespace orime::detail {

class blank_outputs {
public:
    blank_outputs() = default;
    blank_outputs(const blank_outputs&) = delete;
    blank_outputs& operator=(const blank_outputs&) = delete;
    /// Unless launched() was called, the arrays are zeros again.
    ~blank_outputs();

    /// The loop's operands must have been reserved, and its queue must be the current one.
    void add(const resolved_loop& work, device_state& device);
    void launched() { unfilled_.clear(); }

private:
    boost::container::small_vector<storage*, 8> unfilled_;
};

} // namespace orime::detail

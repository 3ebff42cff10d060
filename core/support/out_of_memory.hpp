// Tells a lack of memory, which freeing some may cure, from a device's other failures.
#pragma once

#include <orime/error.hpp>

namespace orime::detail {

class out_of_memory : public device_error {
public:
    using device_error::device_error;
};

} // namespace orime::detail

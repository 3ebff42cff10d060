// Copies, for the length of one loop, the user's memory that is in no data region. Callers hold the runtime's lock.
#pragma once

#include "core/runtime/mirror.hpp"

namespace orime::detail {

class staging {
public:
    staging() = default;
    staging(const step& work, device_state& device);

    [[nodiscard]] const mirror* find(const host_bytes& memory) const;
    /// Brings back what the loop wrote. On the device's own queue, it waits if the loop used any copy.
    void finish(device_state& device);

private:
    struct written_part {
        host_bytes memory;
        field_set fields;
    };

    std::vector<mirror> copies_;
    std::vector<written_part> written_;
};

} // namespace orime::detail

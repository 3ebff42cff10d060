// Copies, for the length of one loop, the user's memory that is in no data region.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

class staging {
public:
    staging() = default;
    staging(const resolved_loop& work, device_state& device);

    [[nodiscard]] const mirror* find(const host_bytes& memory) const;
    /// Copies back what the loop wrote. On the default queue, it first waits if anything was staged.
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

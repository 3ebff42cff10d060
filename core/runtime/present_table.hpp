// Which of the user's memory has a copy on one device.
#pragma once

#include "core/runtime/mirror.hpp"

#include <map>

namespace orime::detail {

class present_table {
public:
    explicit present_table(device_state& device) : device_(device) {}

    /// Null if none of `memory` is present. Throws input_error if only part is.
    [[nodiscard]] mirror* find(const host_bytes& memory);

    /// Takes one reference for each clause. If it throws, it has taken none.
    void enter(std::vector<data_item> clauses);
    /// Drops one reference for each range, even if a copy fails.
    void leave(const std::vector<host_bytes>& ranges, bool copy_out);

private:
    struct entry {
        mirror data;
        int references = 0;
        std::vector<host_bytes> copied_out = {};
    };

    device_state& device_;
    std::map<std::uintptr_t, entry> entries_;
};

} // namespace orime::detail

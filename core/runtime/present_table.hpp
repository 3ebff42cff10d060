// Which of the user's memory has a copy on one device.
#pragma once

#include "core/runtime/device_block.hpp"

#include <orime/data_region.hpp>

#include <map>

namespace orime::detail {

/// A range of the host's memory, and its copy.
class mirror {
public:
    /// With `in_place`, the copy is the host's memory itself.
    mirror(device_state& device, const host_bytes& memory, bool in_place = false);

    [[nodiscard]] const host_bytes& memory() const { return memory_; }
    [[nodiscard]] slot at(std::byte* address) const;
    void copy(direction way, const host_bytes& part) const;
    void zero() const;

private:
    host_bytes memory_;
    device_block block_;
};

std::uintptr_t begin_of(const host_bytes& memory);
std::uintptr_t end_of(const host_bytes& memory);

class present_table {
public:
    explicit present_table(device_state& device) : device_(device) {}

    /// Null if none of `memory` is present. Throws input_error if only part is.
    [[nodiscard]] const mirror* find(const host_bytes& memory) const;

    /// Takes one reference for each clause. If it throws, it has taken none.
    void enter(std::vector<data_clause> clauses);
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

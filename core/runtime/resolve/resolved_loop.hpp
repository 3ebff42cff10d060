// Defines a loop whose kernel, iterations and operands have been worked out, once, for one launch.
#pragma once

#include "core/ir/traced_kernel.hpp"
#include "core/runtime/regions/present_table.hpp"
#include "core/runtime/resolve/tiling.hpp"

namespace orime::detail {

/// A piece holds those items of a loop over ranks that one launch runs. A reduction's leaves are then its tiles.
struct loop_piece : tiling {
    /// A reduction stops at its leaves, and puts them here: a column of tiles() words for each part.
    std::shared_ptr<storage> results = {};
};

/// Its operands name the memory that their variables hold now. See resolve.hpp.
struct resolved_loop : loop_request {
    traced_kernel* kernel = nullptr;                     ///< This version suits the globals' present values.
    std::array<std::int64_t, max_loop_rank> counts = {}; ///< Each dimension has this many iterations.
    std::int64_t items = 1;                              ///< For an extent that is a scalar, this is a guess.
    bool aliased = false;                                ///< An array that it writes overlaps another of its arrays.
    bool uses_host_memory = false;                       ///< Some of its arrays are ranges of the user's own memory.
};

/// Sets `counts` and `items` from the extents. Throws input_error for extents that make no sense.
void count_iterations(resolved_loop& work);

/// Names operand k, as in "array 2 of the loop at main.cpp:12".
std::string describe(const resolved_loop& work, std::size_t k);

inline const ir::parameter& parameter_of(const resolved_loop& work, std::size_t k) {
    return work.kernel->operands()[k];
}
inline bool is_used_array(const ir::parameter& use) {
    return use.kind == parameter_kind::array && (use.read || use.written);
}

inline host_bytes memory_of(const operand& given) {
    return {static_cast<std::byte*>(given.host), given.host == nullptr || given.foreign != nullptr ? 0 : given.bits,
            false};
}
/// Returns the distance in bytes between the starts of two arrays as declared, or nothing unless they overlap.
inline std::optional<std::int64_t> distance_between(const operand& from, const operand& to) {
    if (from.owner || from.foreign != nullptr)
        return from.owner == to.owner && from.host == to.host ? std::optional<std::int64_t>(0) : std::nullopt;
    if (!overlap(memory_of(from), memory_of(to))) return {};
    return from_bits<std::int64_t>(begin_of(memory_of(to)) - begin_of(memory_of(from)));
}

/// Returns whether the leaves are boxes of several dimensions. Then an item's position counts from its tile's first.
inline bool has_tiles(const resolved_loop& work) {
    return work.piece && work.kernel->rank() > 1 && work.kernel->is_reduction();
}

/// Returns null unless operand k is a distributed array.
const array_block* distributed_block(const resolved_loop& work, std::size_t k);

/// Returns the structure with which the kernel sees operand k.
structure structure_seen(const resolved_loop& work, std::size_t k);

/// Returns the number of elements of operand k, which may be any kind of array.
std::int64_t elements_seen(const resolved_loop& work, std::size_t k);

/// Returns the region's copy of operand k, or null. Throws input_error if a region holds only a part of it.
inline mirror* find_present(const resolved_loop& work, std::size_t k, device_state& device) {
    return present_table::of(device).find(memory_of(work.operands[k]), [&] { return describe(work, k); });
}

/// Lists the operands that are the user's memory, that the kernel uses, and that no region holds.
std::vector<std::size_t> find_absent(const resolved_loop& work, device_state& device);

} // namespace orime::detail

// What a traced step says about its extents and operands.
#pragma once

#include "core/runtime/device_state.hpp"

namespace orime::detail {

/// "the loop "axpy" at main.cpp:12", for messages.
std::string describe(const step& work);

/// "array 2 of the loop at main.cpp:12", for operand k.
std::string describe(const step& work, std::size_t k);

/// These throw input_error for extents that make no sense.
std::int64_t count_indices(const step& work, const extent& along);
/// For an extent that is a scalar, this is a guess.
std::int64_t count_items(const step& work);

inline const ir::parameter& parameter_of(const step& work, std::size_t k) { return work.code->traced->operands()[k]; }
inline bool is_used_array(const ir::parameter& use) {
    return use.kind == parameter_kind::array && (use.read || use.written);
}

inline host_bytes memory_of(const operand& given) {
    return {static_cast<std::byte*>(given.host), given.host == nullptr || given.foreign != nullptr ? 0 : given.bits,
            false};
}
/// The bytes from the start of one array to that of another, as declared. None unless they share memory.
inline std::optional<std::int64_t> distance_between(const operand& from, const operand& to) {
    if (from.owner || from.foreign != nullptr)
        return from.owner == to.owner && from.host == to.host ? std::optional<std::int64_t>(0) : std::nullopt;
    if (!overlap(memory_of(from), memory_of(to))) return {};
    return from_bits<std::int64_t>(begin_of(memory_of(to)) - begin_of(memory_of(from)));
}

/// One of the distributed_operands of the array that is operand k.
inline std::int64_t distributed_number(const step& work, std::size_t k, std::size_t which) {
    const ir::parameter& use = parameter_of(work, k);
    return from_bits<std::int64_t>(work.operands[k + first_extent(use) + to_bits(use.rank) + which].bits);
}

/// Operand k, which is the user's memory, as the kernel sees it.
structure structure_seen(const step& work, std::size_t k);

/// The number of elements of operand k, which is any array.
std::int64_t elements_seen(const step& work, std::size_t k);

/// The region's copy of operand k, or null. Throws input_error if it holds only a part.
inline mirror* find_present(const step& work, std::size_t k, device_state& device) {
    return device.present().find(memory_of(work.operands[k]), [&] { return describe(work, k); });
}

/// The operands that are the user's memory, that the kernel uses, and that no region holds.
std::vector<std::size_t> find_absent(const step& work, device_state& device);

} // namespace orime::detail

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
inline bool overlap(const host_bytes& a, const host_bytes& b) {
    return begin_of(a) < end_of(b) && begin_of(b) < end_of(a);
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

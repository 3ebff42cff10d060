#include "core/support/machine_code.hpp"

#include <cstring>

// These belong to the compiler's runtime.
extern "C" {
struct orime_unwind_bases {
    void* text;
    void* data;
    void* function;
};
const void* find_unwind_entry(const void* address, orime_unwind_bases* bases) __asm__("_Unwind_Find_FDE");
}

namespace orime::detail {

std::span<const std::uint8_t> function_around(const void* place) {
    orime_unwind_bases bases{};
    const auto* entry = static_cast<const std::uint8_t*>(find_unwind_entry(place, &bases));
    if (entry == nullptr) return {};
    // After its own length and its parent, an entry usually has the function's distance and length, in 32 bits each.
    std::int32_t distance = 0;
    std::uint32_t length = 0;
    std::memcpy(&distance, entry + 8, sizeof distance);
    std::memcpy(&length, entry + 12, sizeof length);
    const auto* first = static_cast<const std::uint8_t*>(bases.function);
    if (first - (entry + 8) != distance) return {};
    return {first, length};
}

bool starts_without_frame(const void* place) {
    if (function_around(place).empty()) return false;
    orime_unwind_bases bases{};
    const auto* entry = static_cast<const std::uint8_t*>(find_unwind_entry(place, &bases));
    std::uint32_t length = 0;
    std::memcpy(&length, entry, sizeof length);
    // The length of some further data comes next, and then the instructions. The first here is DW_CFA_advance_loc.
    const std::size_t first_instruction = 17 + std::size_t{entry[16]};
    return first_instruction < sizeof length + length && (entry[first_instruction] & 0xc0) == 0x40;
}

} // namespace orime::detail

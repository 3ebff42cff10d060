#include "core/support/stack_frames.hpp"

#include <unwind.h>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): AddressSanitizer moves variables off the
// stack.
extern "C" [[gnu::weak]] void* __asan_get_current_fake_stack();
extern "C" [[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* stack, void* address, void** begin, void** end);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace orime::detail {

std::optional<stack_frame> frame_holding(const void* address) {
    struct search {
        std::uintptr_t address;
        bool has_begun = false;
        std::optional<stack_frame> found = {};
    } state{reinterpret_cast<std::uintptr_t>(address)};
    if (&__asan_addr_is_in_fake_stack != nullptr) {
        // That gives an address just below the frame, in what its calls use.
        constexpr std::uintptr_t call_depth = 64;
        if (const void* real = __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(), const_cast<void*>(address),
                                                            nullptr, nullptr))
            state.address = reinterpret_cast<std::uintptr_t>(real) + call_depth;
    }
    // Each step gives the bottom of a frame, which is the top of the one before.
    const auto step = [](_Unwind_Context* context, void* given) {
        search& own = *static_cast<search*>(given);
        if (_Unwind_GetCFA(context) <= own.address) {
            own.has_begun = true;
            return _URC_NO_REASON;
        }
        if (own.has_begun) own.found = {_Unwind_GetCFA(context), _Unwind_GetIP(context)};
        return _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(step, &state);
    return state.found;
}

} // namespace orime::detail

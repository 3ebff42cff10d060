// Forces a user's lambda to be inlined, however large it is, because a call would keep its loop from vectorising.
#pragma once

#include <orime/detail/number.hpp>

// clang's `flatten` reaches only the calls in the function itself. g++'s goes deeper, but stops at a lambda that only
// always_inline functions call, once it has been cloned to drop a parameter. So the lambda gets an ordinary caller.
#if defined(__clang__)
#define ORIME_FLATTENING ORIME_FLATTEN ORIME_INLINE
#else
#define ORIME_FLATTENING ORIME_FLATTEN __attribute__((noclone))
#endif

namespace orime::detail {

template <class Body, class... Arguments>
ORIME_FLATTENING inline decltype(auto) inlined_call(Body&& body, Arguments&&... arguments) {
    return body(static_cast<Arguments&&>(arguments)...);
}

} // namespace orime::detail

#undef ORIME_FLATTENING

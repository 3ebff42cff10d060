// Non-temporal stores, which bypass the caches and so need not read their lines first.
#pragma once

#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace orime::detail {

/// Data larger than this would not stay in any cache, so it is written with non-temporal stores.
inline constexpr std::int64_t streamed_bytes = std::int64_t{64} << 20;
inline constexpr std::int64_t line_bytes = 64;
inline constexpr std::int64_t vector_bytes = 16;

inline bool is_vector_aligned(const void* place) { return reinterpret_cast<std::uintptr_t>(place) % vector_bytes == 0; }

/// Stores 16 bytes past the caches. `target` must be aligned to 16.
inline void stream_vector(void* target, const void* source) {
#if defined(__x86_64__)
    _mm_stream_si128(static_cast<__m128i*>(target), _mm_loadu_si128(static_cast<const __m128i*>(source)));
#else
    std::memcpy(target, source, vector_bytes);
#endif
}

/// Fences the non-temporal stores, which a barrier between threads does not order.
inline void finish_streaming() {
#if defined(__x86_64__)
    _mm_sfence();
#endif
}

} // namespace orime::detail

// The functions through which the public templates talk to the lifter, which finds them in a kernel by their names.
// Outside an ordinary kernel, orime_in_kernel() is false and none of the others is called.
#pragma once

#include <orime/detail/trace.hpp>

namespace orime::detail {

// The lifter defines the macro. clang-tidy reads a file without the lifter, and builds nothing.
#if defined(__clang_analyzer__) && !defined(ORIME_LIFTED_FILE)
#define ORIME_LIFTED_FILE 1
#endif
#if defined(ORIME_LIFTED_FILE)
constexpr bool is_lifted_file = true;
#else
constexpr bool is_lifted_file = false;
#endif

/// LLVM's pointers have no types, so a type is passed as a function whose one instruction mentions it.
using type_witness = void (*)();

template <class T>
const T* next_after(const T* element) {
    return element + 1;
}
template <class T>
type_witness witness_of() {
    return reinterpret_cast<type_witness>(&next_after<T>);
}

/// Says which layout an array's type fixes on a CPU.
enum class fixed_layout {
    none,
    aos,
    other,   ///< A function gives its offsets.
    borrowed ///< The array is a device_span, whose `storage` is its operand.
};
using offset_function = std::int64_t (*)(const void* index, const void* extents, const void* element,
                                         const void* field);

extern "C" {

inline bool orime_in_kernel() noexcept { return false; }

/// Returns the item's position in the loop's order.
inline std::int64_t orime_position() noexcept { __builtin_trap(); }

/// Stops the build with this message, unless the call is dead code.
inline void orime_refuse(const char* /*message*/) noexcept { __builtin_trap(); }

/// `storage` and `extents` point to the members of an orime::array.
inline void* orime_array_element(type_witness /*element*/, int /*rank*/, fixed_layout, const void* /*storage*/,
                                 const void* /*extents*/, std::int64_t, std::int64_t, std::int64_t, std::int64_t,
                                 std::int64_t, std::int64_t, offset_function = nullptr) noexcept {
    __builtin_trap();
}
/// Here `storage` is what the scalar points to. Its own address would keep a scalar that the kernel makes in memory.
inline const void* orime_scalar_value(type_witness /*value*/, const void* /*storage*/) noexcept { __builtin_trap(); }

inline std::uint64_t orime_atomic(atomic_kind, number_type, void* /*target*/, std::uint64_t /*value*/,
                                  std::uint64_t /*expected*/) noexcept {
    __builtin_trap();
}

inline void orime_print_value(number_type, std::uint64_t /*bits*/) noexcept { __builtin_trap(); }
inline void orime_print(const char* /*format*/) noexcept { __builtin_trap(); }

/// It is the condition of a loop, which becomes the statement `opener`.
inline bool orime_next_lane(opcode /*opener*/) noexcept { __builtin_trap(); }
/// Dimension 0 is the fastest.
inline std::int64_t orime_lane(int /*dimension*/) noexcept { __builtin_trap(); }
/// Dimension 0 is the slowest.
inline std::int64_t orime_gang_extent(int /*dimension*/) noexcept { __builtin_trap(); }
/// Declares a shared array. With a length of 0, it has an element for each lane.
inline void* orime_shared(type_witness /*element*/, std::int64_t /*length*/) noexcept { __builtin_trap(); }
/// Declares a variable of which each lane has its own.
inline void* orime_per_lane(type_witness /*value*/) noexcept { __builtin_trap(); }
inline void orime_own_lane(std::int64_t /*index*/, int /*dimension*/) noexcept { __builtin_trap(); }

} // extern "C"

} // namespace orime::detail

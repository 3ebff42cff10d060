#include "backends/opencl/pocl_builtins.hpp"

#include <orime/detail/device_function.hpp>

#include <fmt/format.h>

namespace orime::detail::opencl {
namespace {

/// A function that the printer learns must be added here, exactly as opencl-c.h declares it.
constexpr std::string_view declarations = R"(#define BUILTIN __attribute__((overloadable))
#define PURE BUILTIN __attribute__((const))
size_t PURE get_global_id(uint), PURE get_local_id(uint), PURE get_group_id(uint), PURE get_num_groups(uint);
void BUILTIN __attribute__((convergent)) barrier(cl_mem_fence_flags);
uint PURE popcount(uint);
ulong PURE clz(ulong), PURE mul_hi(ulong, ulong);
void BUILTIN mem_fence(cl_mem_fence_flags);
#define ATOMIC(T, name, ...) \
    T BUILTIN name(volatile __global T*, __VA_ARGS__), BUILTIN name(volatile __local T*, __VA_ARGS__);
#define ATOMICS(T, f) \
    ATOMIC(T, f##add, T) ATOMIC(T, f##min, T) ATOMIC(T, f##max, T) ATOMIC(T, f##and, T) ATOMIC(T, f##or, T) \
    ATOMIC(T, f##xor, T) ATOMIC(T, f##xchg, T) ATOMIC(T, f##cmpxchg, T, T)
ATOMICS(int, atomic_) ATOMICS(uint, atomic_) ATOMICS(long, atom_) ATOMICS(ulong, atom_)
#ifdef cl_khr_fp64
#define MATHS(declare) declare(float) declare(double)
#else
#define MATHS(declare) declare(float)
#endif
#define EXACT(T) \
    T PURE sqrt(T), PURE fabs(T), PURE floor(T), PURE ceil(T), PURE trunc(T), PURE round(T), PURE rint(T), \
      PURE copysign(T, T), PURE fma(T, T, T);
MATHS(EXACT)
#define LIBRARY(T))";

} // namespace

std::string with_builtins_declared(std::string_view source) {
    std::string text(declarations);
    for (int k = 0; k <= static_cast<int>(device_function::fmod); ++k) {
        const auto which = static_cast<device_function>(k);
        text += fmt::format(" T PURE {}({});", name_of(which), operand_count(which) == 1 ? "T" : "T, T");
    }
    // With #line, the compiler's messages match the source that ORIME_DUMP writes.
    return fmt::format("{}\nMATHS(LIBRARY)\n#line 1\n{}", text, source);
}

} // namespace orime::detail::opencl

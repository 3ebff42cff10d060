// What the lifter makes of one ordinary kernel, and links into the user's object file.
#pragma once

#include <orime/detail/kernel_args.hpp>
#include <orime/detail/native_function.hpp>

namespace orime::detail {

struct lifted_instances;

struct lifted_kernel {
    const std::int64_t* program; ///< These words encode a lifted_program.
    /// Reads the numbers and the addresses that the kernel needs from the host, starting at its lambda.
    void (*read_host)(const void* closure, std::uint64_t* slots) noexcept;
    native_variants native[4]; ///< It is indexed by `addressing`.
    native_function fold = nullptr;
    join_function join = nullptr;
    lifted_instances* instances = nullptr; ///< The runtime sets this at the first launch.
};

enum class print_style : std::uint8_t {
    format,           ///< The syntax of std::format, for orime::print.
    printf,           ///< The syntax of printf.
    printf_to_stderr, ///< The syntax of printf, for standard error.
    assertion         ///< The text goes to standard error, and the program aborts.
};

/// Prints from a native form, at once.
void print_lifted(print_style style, const char* format, std::size_t count, const number_type* types,
                  const std::uint64_t* bits) noexcept;

} // namespace orime::detail

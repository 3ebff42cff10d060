// Tells the library of each executable and shared library that uses Orime, whose static destructors may launch kernels.
#pragma once

namespace orime::detail {

/// Its address is the name by which the C library knows the exit handlers of the module that this code is linked into.
[[gnu::visibility("hidden")]] extern void* this_module __asm__("__dso_handle");

/// It is weak, because a program that launches nothing may use the headers without the library.
[[gnu::weak, gnu::visibility("default")]] bool note_module(void* handle) noexcept;

// It is hidden, so each module has its own.
[[gnu::visibility("hidden")]] inline const bool is_module_noted = &note_module != nullptr && note_module(&this_module);

} // namespace orime::detail

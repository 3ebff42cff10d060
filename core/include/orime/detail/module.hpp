// Registers each executable and shared library that uses Orime, because its static destructors may launch kernels.
#pragma once

namespace orime::detail {

/// The C library identifies the exit handlers of the current executable or shared library by this symbol's address.
[[gnu::visibility("hidden")]] extern void* this_module __asm__("__dso_handle");

/// It is weak, because a program that launches nothing may use the headers without the library.
[[gnu::weak, gnu::visibility("default")]] bool note_module(void* handle) noexcept;

// It is hidden, so that each module has its own copy.
[[gnu::visibility("hidden")]] inline const bool is_module_noted = &note_module != nullptr && note_module(&this_module);

} // namespace orime::detail

// Lets the check device see the host touch memory that it should leave alone. The pages are protected, and the first
// fault is noted and lifts the protection. The SIGSEGV handler is installed only while a guard lives.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace orime::detail {

class page_guard {
public:
    /// Guards the pages that lie wholly within `memory`. `finding` is the error message for a touch.
    page_guard(std::span<std::byte> memory, bool allows_reads, std::string finding);
    page_guard(const page_guard&) = delete;
    page_guard& operator=(const page_guard&) = delete;
    /// If the memory was touched and lift() was not called, it defers the error to the next loop or wait.
    ~page_guard();

    /// Ends the guard. Throws check_error if the memory was touched.
    void lift();

    struct watched_pages;

private:
    watched_pages* pages_ = nullptr; ///< It is null if no page could be guarded.
    std::string finding_;
};

} // namespace orime::detail

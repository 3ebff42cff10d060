// How a device that checks sees the host touch memory that it should leave alone: the pages are protected, and the
// first fault is noted and lifts the protection. The handler of SIGSEGV is in place only while a guard lives.
// Callers hold the runtime's lock.
#pragma once

#include <cstddef>
#include <span>
#include <string>

namespace orime::detail {

class page_guard {
public:
    /// It guards the pages that lie wholly within `memory`. `finding` says what a touch means.
    page_guard(std::span<std::byte> memory, bool allows_reads, std::string finding);
    page_guard(const page_guard&) = delete;
    page_guard& operator=(const page_guard&) = delete;
    /// It leaves a finding that nobody has asked for to the next loop or wait.
    ~page_guard();

    /// Ends the guard. Throws check_error if the memory was touched.
    void lift();

    struct watched_pages;

private:
    watched_pages* pages_ = nullptr; ///< Null if there is nothing to guard, or no means to.
    std::string finding_;
};

} // namespace orime::detail

#include "core/runtime/process/page_guard.hpp"

#include "core/runtime/process/deferred_error.hpp"
#include "core/support/host_memory.hpp"

#include <orime/error.hpp>

#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <utility>

namespace orime::detail {

struct page_guard::watched_pages {
    std::atomic<std::uintptr_t> first;
    std::atomic<std::size_t> bytes; ///< It is 0 if the entry is free.
    std::atomic<bool> was_touched;

    bool protect(int access) const { return mprotect(reinterpret_cast<void*>(first.load()), bytes, access) == 0; }
};

namespace {

// A signal handler can use no lock, and so no container that grows.
constinit page_guard::watched_pages watched[1024] = {};
constinit int living_guards = 0;
constinit struct sigaction programs_handler = {};

void on_fault(int signal, siginfo_t* info, void* context) {
    for (page_guard::watched_pages& pages : watched) {
        if (reinterpret_cast<std::uintptr_t>(info->si_addr) - pages.first >= pages.bytes) continue;
        pages.was_touched = true;
        if (pages.protect(PROT_READ | PROT_WRITE)) return;
    }
    if ((programs_handler.sa_flags & SA_SIGINFO) != 0) return programs_handler.sa_sigaction(signal, info, context);
    sigaction(SIGSEGV, &programs_handler, nullptr);
    std::raise(signal);
}

bool is_handler_in_place() {
    struct sigaction present = {};
    sigaction(SIGSEGV, nullptr, &present);
    return (present.sa_flags & SA_SIGINFO) != 0 && present.sa_sigaction == on_fault;
}

} // namespace

page_guard::page_guard(std::span<std::byte> memory, bool allows_reads, std::string finding)
    : finding_(std::move(finding)) {
    const std::size_t page = page_bytes();
    const auto start = reinterpret_cast<std::uintptr_t>(memory.data());
    const std::uintptr_t first = (start + page - 1) / page * page;
    const std::uintptr_t last = (start + memory.size()) / page * page;
    auto* free = std::ranges::find_if(watched, [](const watched_pages& pages) { return pages.bytes == 0; });
    if (first >= last || free == std::end(watched)) return;

    if (!is_handler_in_place()) {
        struct sigaction own = {};
        own.sa_sigaction = on_fault;
        own.sa_flags = SA_SIGINFO | SA_ONSTACK;
        sigaction(SIGSEGV, &own, &programs_handler);
    }
    ++living_guards;
    pages_ = free;
    pages_->was_touched = false;
    pages_->first = first;
    pages_->bytes = last - first;
    pages_->protect(allows_reads ? PROT_READ : PROT_NONE);
}

page_guard::~page_guard() {
    try {
        lift();
    } catch (const check_error& finding) {
        defer_current_error(finding);
    }
}

void page_guard::lift() {
    watched_pages* pages = std::exchange(pages_, nullptr);
    if (pages == nullptr) return;
    pages->protect(PROT_READ | PROT_WRITE);
    pages->bytes = 0;
    if (--living_guards == 0 && is_handler_in_place()) sigaction(SIGSEGV, &programs_handler, nullptr);
    if (pages->was_touched) throw check_error(finding_);
}

} // namespace orime::detail

#include "core/runtime/process/deferred_error.hpp"

#include "core/runtime/process/lock.hpp"

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

namespace orime::detail {
namespace {

constinit std::exception_ptr* deferred = nullptr;

void fail_if_deferred() {
    if (deferred == nullptr) return;
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
}

} // namespace

void defer_current_error(const std::exception& failure) {
    const runtime_lock lock;
    [[maybe_unused]] static const int registered = std::atexit(fail_if_deferred);
    std::fprintf(stderr, "orime: %s\n", failure.what());
    if (deferred == nullptr) deferred = new std::exception_ptr(std::current_exception());
}

void throw_deferred_finding() {
    if (deferred == nullptr) return;
    const std::unique_ptr<std::exception_ptr> error(std::exchange(deferred, nullptr));
    std::rethrow_exception(*error);
}

} // namespace orime::detail

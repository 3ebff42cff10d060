// Wraps a device's backend, and refuses calls in the child of a fork() if the backend needs a vendor's driver.
#pragma once

#include "core/runtime/device/backend.hpp"
#include "core/runtime/process/reservation.hpp"

#include <orime/error.hpp>

namespace orime::detail {

class driver {
public:
    driver(std::string name, std::unique_ptr<backend> owned)
        : name_(std::move(name)), backend_(std::move(owned)), traits_(backend_->traits()) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const device_traits& traits() const { return traits_; }
    [[nodiscard]] bool usable() const { return !traits_.uses_driver || generation_ == fork_generation(); }

    void require_usable() const {
        if (!usable()) refuse_after_fork();
    }
    backend* operator->() const {
        require_usable();
        return backend_.get();
    }

private:
    [[noreturn, gnu::cold, gnu::noinline]] void refuse_after_fork() const {
        throw device_error(name_ + " cannot be used after fork(), because its driver stays with the parent; "
                                   "fork before the first use of Orime, or call exec");
    }

    std::string name_;
    std::unique_ptr<backend> backend_;
    const device_traits& traits_;
    int generation_ = fork_generation();
};

} // namespace orime::detail

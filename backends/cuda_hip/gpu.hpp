// Declares what the shared code needs of one GPU, besides the table of calls.
#pragma once

#include "backends/cuda_hip/calls.hpp"

#include <optional>

namespace orime::detail::cuda_hip {

class gpu {
public:
    gpu(const call_table& table, int number) : calls(table) {
        calls.check(calls.get_device(&handle, number), "open a device");
    }
    gpu(const gpu&) = delete;
    gpu& operator=(const gpu&) = delete;
    virtual ~gpu() = default;

    /// Makes this the calling thread's current GPU. Unless it was that already, it returns what leave() needs.
    virtual std::optional<int> enter() = 0;
    virtual void leave(int earlier) noexcept = 0;

    /// `which` is in the vendor's own numbering.
    [[nodiscard]] int attribute(int which) const {
        int value = 0;
        calls.check(calls.get_attribute(&value, which, handle), "describe a device");
        return value;
    }

    const call_table& calls;
    int handle = 0;
};

/// Makes a GPU current, and then gives the thread back the one that the user's own code had. It points to the calls.
class on_gpu {
public:
    explicit on_gpu(gpu& target) : target_(target), earlier_(target.enter()) {}
    on_gpu(const on_gpu&) = delete;
    on_gpu& operator=(const on_gpu&) = delete;
    ~on_gpu() {
        if (earlier_) target_.leave(*earlier_);
    }

    const call_table* operator->() const { return &target_.calls; }

private:
    gpu& target_;
    std::optional<int> earlier_;
};

} // namespace orime::detail::cuda_hip

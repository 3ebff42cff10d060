// Checked calls, device memory and handles for the CUDA yardstick.
#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <vector>

#include <cuda_runtime.h>

/// The runtime, cuBLAS and cuSPARSE all return 0 for success.
#define CHECKED(call) yardsticks::require_success(static_cast<int>(call), #call)

namespace yardsticks {

inline void require_success(int status, const char* call) {
    if (status != 0) throw std::runtime_error(std::string(call) + " failed with error " + std::to_string(status));
}

template <class Handle, auto Destroy>
class owned {
public:
    owned() = default;
    owned(const owned&) = delete;
    owned& operator=(const owned&) = delete;
    ~owned() {
        if (handle_) Destroy(handle_);
    }

    /// Returns the address to pass to the call that creates the handle.
    Handle* out() { return &handle_; }
    operator Handle() const { return handle_; }

private:
    Handle handle_{};
};

template <class T>
class device_buffer : public owned<T*, cudaFree> {
public:
    explicit device_buffer(std::size_t count) {
        CHECKED(cudaMalloc(this->out(), std::max<std::size_t>(count, 1) * sizeof(T)));
    }
    explicit device_buffer(const std::vector<T>& values) : device_buffer(values.size()) {
        CHECKED(cudaMemcpy(*this, values.data(), values.size() * sizeof(T), cudaMemcpyDefault));
    }
};

} // namespace yardsticks

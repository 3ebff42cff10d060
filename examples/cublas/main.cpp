// Calls cuBLAS on Orime's arrays, between two loops on the same queue. Nothing waits, and only the result is copied.
#include <orime/orime.hpp>

#include <cublas_v2.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <stdexcept>

void check(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error(std::string("cuBLAS failed: ") + cublasGetStatusString(status));
}

int main() try {
    constexpr int n = 100'003;
    const orime::queue queue(orime::device("cuda"));
    orime::array<double> x(n), y(n);
    orime::loop(n).named("fill").on(queue).run([&](int i) {
        x[i] = i;
        y[i] = i % 7;
    });

    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    const std::unique_ptr<cublasContext, decltype(&cublasDestroy)> owner(handle, cublasDestroy);
    check(cublasSetStream(handle, static_cast<cudaStream_t>(queue.native())));
    {
        // Lending x as const tells Orime that cuBLAS leaves it as it is.
        const orime::use_device on_x(std::as_const(x), queue), on_y(y, queue);
        const double factor = 3;
        check(cublasDaxpy(handle, n, &factor, on_x.pointer<const double>(), 1, on_y.pointer<double>(), 1));
    }
    orime::loop(n).named("halve").on(queue).run([&](int i) { y[i] /= 2; });

    // Every step is exact, so it does not matter whether cuBLAS fuses its products.
    std::vector<double> expected;
    expected.reserve(n);
    for (int i = 0; i < n; ++i) expected.push_back((3.0 * i + i % 7) / 2);
    const bool agrees = std::ranges::equal(y.read(), expected);
    std::cout << "the result of Orime and cuBLAS" << (agrees ? " has the bits of" : " DIFFERS from")
              << " the serial code's\n";
    return agrees ? 0 : 1;
} catch (const std::exception& failure) {
    std::cerr << "example_cublas: " << failure.what() << '\n';
    return 1;
}

// The peer on NVIDIA's first GPU, with CUDA's own maths and nvcc's contraction.
#include "../yardsticks/cuda_resources.cuh"
#include "peers.hpp"

#include <memory>

namespace maths {
namespace {

constexpr int threads = 256;

__global__ void __launch_bounds__(threads)
    price_all(const double* __restrict__ spot, const double* __restrict__ strike, const double* __restrict__ years,
              double* __restrict__ call, double* __restrict__ put, unsigned count) {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    if (i < count) price(spot[i], strike[i], years[i], call[i], put[i]);
}

} // namespace

contender plain_cuda(const options& given) {
    using buffer = yardsticks::device_buffer<double>;
    const auto count = static_cast<unsigned>(given.spots.size());
    const auto spots = std::make_shared<buffer>(given.spots), strikes = std::make_shared<buffer>(given.strikes);
    const auto years = std::make_shared<buffer>(given.years);
    const auto calls = std::make_shared<buffer>(count), puts = std::make_shared<buffer>(count);
    const auto run = [=](int launches) {
        for (; launches > 0; --launches)
            price_all<<<(count + threads - 1) / threads, threads>>>(*spots, *strikes, *years, *calls, *puts, count);
        CHECKED(cudaGetLastError());
        CHECKED(cudaDeviceSynchronize());
    };
    const auto result = [=] {
        std::vector<double> call(count), put(count);
        CHECKED(cudaMemcpy(call.data(), *calls, count * sizeof(double), cudaMemcpyDeviceToHost));
        CHECKED(cudaMemcpy(put.data(), *puts, count * sizeof(double), cudaMemcpyDeviceToHost));
        return total_of(call.data(), put.data(), count);
    };
    return {run, result};
}

} // namespace maths

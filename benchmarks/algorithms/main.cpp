// algorithms_benchmark [--only ROW] DEVICE...: times sorts and scatter-adds beside their peers, and prints
// tab-separated lines for applications.py.
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "peers.hpp"

#include <orime/orime.hpp>

namespace algorithms {
namespace {

using namespace harness;

template <class Prepare, class Work>
double best_of(const Prepare& prepare, const Work& work) {
    double best = 1e30;
    for (int round = 0; round < rounds; ++round) {
        prepare();
        orime::wait();
        best = std::min(best, milliseconds([&] {
                            work();
                            orime::wait();
                        }));
    }
    return best;
}

/// Every bit of an integer is random, and real keys are uniform in [-1, 1).
template <class Key>
Key random_key(std::int64_t k) {
    if constexpr (std::integral<Key>)
        return static_cast<Key>(orime::random_bits(1, k, 0));
    else
        return static_cast<Key>(2 * orime::uniform<double>(1, k, 0) - 1);
}

template <class Key>
void time_sort(row_runner& runner, std::string_view row, bool has_values) {
    runner.attempt(row, [&] {
        const orime::device& device = runner.device();
        std::vector<Key> expected(std::size_t{1} << (is_gpu(device) ? 26 : 24));
#pragma omp parallel for
        for (std::int64_t k = 0; k < std::ssize(expected); ++k) expected[k] = random_key<Key>(k);
        const orime::array given(expected);
        orime::array<Key> keys(expected.size());
        orime::array<std::uint32_t> values(has_values ? expected.size() : 0);
        const auto restore = [&] {
            orime::loop(keys.size()).on(device).with(given, keys).run([](auto i, auto from, auto to) {
                to[i] = from[i];
            });
        };
        print(device, row, "orime", best_of(restore, [&] {
                  has_values ? orime::sort_by_key(keys, values, device) : orime::sort(keys, device);
              }));
        double peer = 0;
#ifdef HAS_PLAIN_CUDA
        if (is_first_nvidia_gpu(device)) peer = sort_with_cub(expected, has_values);
#endif
#ifdef HAS_TBB
        if (!is_gpu(device) && !has_values) peer = sort_with_parallel_policy(expected);
#endif
        if (peer > 0 ? !std::ranges::equal(keys.read(), expected) : !std::ranges::is_sorted(keys.read()))
            throw std::runtime_error("the keys are not sorted");
        if (peer > 0) print(device, row, "peer", peer);
    });
}

/// target_of(k) gives the place of the k-th value.
template <class Target>
void time_scatter(row_runner& runner, std::string_view row, const Target& target_of) {
    runner.attempt(row, [&] {
        const orime::device& device = runner.device();
        std::vector<int> places(std::size_t{1} << 24);
        std::vector<double> amounts(places.size());
#pragma omp parallel for
        for (int k = 0; k < std::ssize(places); ++k) {
            places[k] = target_of(k);
            amounts[k] = random_key<double>(k);
        }
        const int targets = std::ranges::max(places) + 1;
        const orime::array indices(places);
        const orime::array values(amounts);
        orime::array<double> sums(targets);
        print(device, row, "orime", best_of([] {}, [&] { orime::scatter_add(sums, indices, values, device); }));
        if (!is_gpu(device)) print(device, row, "peer", scatter_with_openmp_atomics(places, amounts, targets));
#ifdef HAS_PLAIN_CUDA
        if (is_first_nvidia_gpu(device))
            print(device, row, "peer", scatter_with_cuda_atomics(places, amounts, targets));
#endif
    });
}

void time_device(row_runner& runner) {
    time_sort<std::uint32_t>(runner, "sort_u32", false);
    time_sort<float>(runner, "sort_f32", false);
    time_sort<std::uint64_t>(runner, "sort_u64", false);
    time_sort<double>(runner, "sort_f64", false);
    time_sort<std::uint32_t>(runner, "sort_pairs", true);
    // The eight corners of each element of a mesh of 128^3, in order.
    time_scatter(runner, "assembly", [](int k) {
        const int element = k / 8;
        return ((element / 128 / 128 + k / 4 % 2) * 129 + element / 128 % 128 + k / 2 % 2) * 129 + element % 128 +
               k % 2;
    });
    time_scatter(runner, "deposition", [](int k) { return static_cast<int>(orime::random_bits(2, k, 0) % (1 << 18)); });
}

} // namespace
} // namespace algorithms

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, algorithms::time_device); }

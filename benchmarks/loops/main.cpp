// loops_benchmark [--only ROW] DEVICE...: times Orime and its peers, and prints tab-separated lines for loops.py.
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "with_orime.hpp"

#include <array>
#include <stdexcept>

namespace loops {
namespace {

struct stream_row {
    std::string_view name;
    stream kernel;
    int arrays;
};

constexpr std::array stream_rows{stream_row{"copy", stream::copy, 2}, stream_row{"scale", stream::scale, 2},
                                 stream_row{"add", stream::add, 3}, stream_row{"triad", stream::triad, 3},
                                 stream_row{"dot", stream::dot, 2}};

/// Six arrays of the CPU's size take 3 GiB, and no cache holds one.
constexpr std::int64_t gpu_doubles = 1 << 28, cpu_doubles = 1 << 26;

/// A peer that the device lacks is null.
struct peers {
    contender (*streams)(stream, std::int64_t) = nullptr;
    contender (*jacobi)() = nullptr;
    contender (*launch)() = nullptr;
    contender (*without_context)(contender) = nullptr;
};

peers peers_of(const orime::device& device) {
    if (!is_gpu(device)) return {openmp_stream, openmp_jacobi};
#ifdef HAS_PLAIN_CUDA
    if (device.name() == "cuda:0") return {cuda_stream, cuda_jacobi, cuda_launch, without_cuda_context};
    if (is_first_nvidia_gpu(device)) return {cuda_stream, cuda_jacobi, cuda_launch};
#endif
    return {};
}

/// `all` has Orime first, and then any peers. Prints their times if their results agree, and returns that result.
fingerprint compete(const orime::device& device, std::string_view row, const std::vector<contender>& all, int rounds) {
    constexpr std::array names{"orime", "plain", "orime_without_context"};
    const std::vector<double> best = best_times(all, rounds);
    const fingerprint ours = all[0].result();
    for (std::size_t k = 1; k < all.size(); ++k)
        if (const fingerprint theirs = all[k].result(); theirs.hash != ours.hash || theirs.magnitude != ours.magnitude)
            throw std::runtime_error(
                fmt::format("Orime's result has hash {:x} and magnitude {}, but {} has {:x} and {}", ours.hash,
                            ours.magnitude, names[k], theirs.hash, theirs.magnitude));
    for (std::size_t k = 0; k < all.size(); ++k) print(device, row, names[k], best[k]);
    return ours;
}

void time_stream(const orime::device& device, const stream_row& row) {
    const std::int64_t count = is_gpu(device) ? gpu_doubles : cpu_doubles;
    std::vector all{orime_stream(row.kernel, count, device)};
    if (const auto peer = peers_of(device).streams) all.push_back(peer(row.kernel, count));
    compete(device, row.name, all, 12);
    print(device, row.name, "size", static_cast<double>(count));
    print(device, row.name, "bytes", static_cast<double>(count * row.arrays) * sizeof(double));
}

void time_launch(const orime::device& device) {
    const peers others = peers_of(device);
    std::vector all{orime_stream(stream::add, 1, device)};
    if (others.launch != nullptr) all.push_back(others.launch());
    if (others.without_context != nullptr) all.push_back(others.without_context(all[0]));
    compete(device, "launch", all, 20);
}

void time_jacobi(const orime::device& device) {
    std::vector all{orime_jacobi(device)};
    if (const auto peer = peers_of(device).jacobi) all.push_back(peer());
    print(device, "jacobi", "sweeps", compete(device, "jacobi", all, 5).magnitude);
}

void time_device(row_runner& runner) {
    const orime::device& device = runner.device();
    for (const stream_row& row : stream_rows) runner.attempt(row.name, [&] { time_stream(device, row); });
    runner.attempt("launch", [&] { time_launch(device); });
    runner.attempt("jacobi", [&] { time_jacobi(device); });
}

} // namespace
} // namespace loops

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, loops::time_device); }

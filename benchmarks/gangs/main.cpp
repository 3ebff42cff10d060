// gangs_benchmark [--only ROW] DEVICE...: times Orime and its peers, and prints tab-separated lines for gangs.py.
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "overlap.hpp"
#include "with_orime.hpp"

#include <array>
#include <stdexcept>

namespace gangs {
namespace {

struct row {
    std::string_view name;
    workload work;
    std::int64_t gpu_size, cpu_size;
};

constexpr std::int64_t gpu_bodies = 1 << 16;
constexpr std::array rows{row{"matrix_product", workload::matrix_product, 4096, 1000},
                          row{"nbody", workload::nbody, gpu_bodies, 1 << 13},
                          row{"histogram", workload::histogram, 1 << 28, 1 << 24},
                          row{"scan_int", workload::scan_int, 1 << 28, 1 << 25},
                          row{"scan_float", workload::scan_float, 1 << 28, 1 << 25},
                          row{"scan_double", workload::scan_double, 1 << 28, 1 << 25},
                          row{"launch", workload::launch, 1, 1}};

/// A CPU gets more rounds, because its times vary more.
int rounds_on(const orime::device& device) { return is_gpu(device) ? 4 : 20; }

/// Returns the exact peer and then the one with fast maths, if the device and the workload have them.
std::vector<contender> peers_of(const orime::device& device, workload work, std::int64_t size) {
    std::vector<contender> peers;
    if (!is_gpu(device)) peers = {plain_openmp(work, size)};
#ifdef HAS_PLAIN_CUDA
    if (is_first_nvidia_gpu(device)) peers = {plain_cuda(work, size), fast_math_cuda(work, size)};
#endif
    std::erase_if(peers, [](const contender& peer) { return !peer.run; });
    return peers;
}

void time_row(const orime::device& device, const row& which) {
    constexpr std::array names{"orime", "plain", "fast_math"};
    const std::int64_t size = is_gpu(device) ? which.gpu_size : which.cpu_size;
    std::vector<contender> all = peers_of(device, which.work, size);
    all.insert(all.begin(), with_orime(which.work, size, device));
    const std::vector<double> best = best_times(all, rounds_on(device));
    print(device, which.name, "size", static_cast<double>(size));
    for (std::size_t k = 0; k < all.size(); ++k) print(device, which.name, names[k], best[k]);

    const fingerprint ours = all[0].result();
    for (std::size_t k = 1; k < all.size(); ++k) {
        const fingerprint theirs = all[k].result();
        if (k == 1 ? theirs.hash != ours.hash : !(std::abs(theirs.magnitude / ours.magnitude - 1) < 1e-4))
            throw std::runtime_error(
                fmt::format("Orime's result has hash {:x} and magnitude {}, but {} has {:x} and {}", ours.hash,
                            ours.magnitude, names[k], theirs.hash, theirs.magnitude));
    }
}

/// Every body costs the same, so the time for a slice of them is scaled up to all.
void time_one_thread(const orime::device& device) {
    constexpr std::int64_t slice = 512;
    const contender plain = nbody_on_one_thread(gpu_bodies, slice);
    print(device, "one_thread", "plain", best_times({plain}, 4)[0] * gpu_bodies / slice);
    if (plain.result().hash != nbody_slice(gpu_bodies, slice, device).hash)
        throw std::runtime_error("Orime and the one thread disagree");
}

void time_device(row_runner& runner) {
    const orime::device& device = runner.device();
    for (const row& which : rows) runner.attempt(which.name, [&] { time_row(device, which); });
    if (!is_gpu(device) && runner.only().empty()) return;
    runner.attempt("one_thread", [&] { time_one_thread(device); });
    runner.attempt("pipeline", [&] { time_pipeline(device, is_gpu(device) ? 1 << 25 : 1 << 22, rounds_on(device)); });
}

} // namespace
} // namespace gangs

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, gangs::time_device); }

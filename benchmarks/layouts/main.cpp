// layouts_benchmark DEVICE...: times every workload under every layout, and prints tab-separated lines for layouts.py.
#include "with_orime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <random>
#include <stdexcept>

namespace layouts {
namespace {

constexpr std::array workload_names{"stream4", "stream16", "gather", "alternating", "himeno"};
constexpr std::array layout_names{"aos", "soa", "aosoa", "automatic"};
constexpr int rounds = 3;
constexpr int full_launches = 100;

inputs make_inputs(std::size_t records, int side) {
    inputs made{std::vector<wide>(records), std::vector<int>(records), side};
    std::minstd_rand random(1);
    for (wide& record : made.records)
        for (double& value : record.f) value = static_cast<double>(random()) / 1e9;
    std::iota(made.where.begin(), made.where.end(), 0);
    std::shuffle(made.where.begin(), made.where.end(), random);
    return made;
}

template <class Work>
double milliseconds(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

/// Empty where there is none: NVIDIA's OpenCL is compared with the CUDA line of the same run.
contender plain_on(const orime::device& device, const inputs& given, layout arrangement, bool himeno) {
    if (device.name().starts_with("openmp")) return plain_openmp(given, arrangement, himeno);
#ifdef HAS_PLAIN_CUDA
    if (device.name() == "cuda:0") return plain_cuda(given, arrangement, himeno);
#endif
    return {};
}

std::vector<workload> workloads_of(bool himeno) {
    if (himeno) return {workload::himeno};
    return {workload::stream4, workload::stream16, workload::gather, workload::alternating};
}

std::vector<layout> fixed_layouts(bool himeno) {
    return himeno ? std::vector{layout::aos, layout::soa} : std::vector{layout::aos, layout::soa, layout::aosoa};
}

void require_agreement(const orime::device& device, bool himeno) {
    const inputs small = make_inputs(4096, 32);
    const auto outcome = [&](const contender& which) {
        for (const workload work : workloads_of(himeno)) which.run(work, 2);
        return which.checksum();
    };
    const double expected = outcome(with_orime(small, layout::automatic, himeno, device));
    for (const layout arrangement : fixed_layouts(himeno)) {
        const contender plain = plain_on(device, small, arrangement, himeno);
        if (outcome(with_orime(small, arrangement, himeno, device)) != expected ||
            (plain.run && !(std::abs(outcome(plain) / expected - 1) < (himeno ? 1e-3 : 1e-12))))
            throw std::runtime_error(
                fmt::format("the results under {} disagree", layout_names[static_cast<std::size_t>(arrangement)]));
    }
}

void print(const orime::device& device, std::string_view work, layout arrangement, std::string_view who, double value) {
    fmt::print("{}\t{}\t{}\t{}\t{:.4f}\n", device.name(), work, layout_names[static_cast<std::size_t>(arrangement)],
               who, value);
    std::fflush(stdout);
}

// A fixed layout has nothing to amortise, so a slow one gets fewer launches. The two contenders take turns.
void time_fixed(const orime::device& device, const inputs& given, layout arrangement, bool himeno) {
    const std::array both{with_orime(given, arrangement, himeno, device), plain_on(device, given, arrangement, himeno)};
    for (const workload work : workloads_of(himeno)) {
        const double two = milliseconds([&] { both[0].run(work, 2); }) / 2;
        const int launches = 2 * std::clamp(static_cast<int>(250 / two), 1, full_launches / 2);
        std::array best{HUGE_VAL, HUGE_VAL};
        for (int round = 0; round < 2 * rounds; ++round)
            for (std::size_t k = 0; k < both.size() && both[k].run; ++k)
                best[k] = std::min(best[k], milliseconds([&] { both[k].run(work, launches); }) / launches);
        for (std::size_t k = 0; k < both.size() && both[k].run; ++k)
            print(device, workload_names[static_cast<std::size_t>(work)], arrangement, k == 0 ? "orime" : "plain",
                  best[k]);
    }
}

void time_automatic(const orime::device& device, const inputs& given, workload work) {
    double best = HUGE_VAL;
    for (int round = 0; round < rounds; ++round) {
        const contender fresh = with_orime(given, layout::automatic, work == workload::himeno, device);
        best = std::min(best, milliseconds([&] { fresh.run(work, full_launches); }) / full_launches);
    }
    print(device, workload_names[static_cast<std::size_t>(work)], layout::automatic, "orime", best);
}

void time_uploads(const orime::device& device, inputs& given) {
    std::array best{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    std::array<std::int64_t, 3> allocated{};
    for (int round = 0; round < 2 * rounds; ++round) {
        for (const layout arrangement : fixed_layouts(false)) {
            const auto k = static_cast<std::size_t>(arrangement);
            const std::int64_t before = device.counters().bytes_allocated;
            std::function<void()> region;
            best[k] = std::min(best[k], milliseconds([&] { region = upload(given, arrangement, device); }));
            allocated[k] = device.counters().bytes_allocated - before;
        }
    }
    for (const layout arrangement : fixed_layouts(false)) {
        print(device, "upload", arrangement, "orime", best[static_cast<std::size_t>(arrangement)]);
        print(device, "upload", arrangement, "bytes",
              static_cast<double>(allocated[static_cast<std::size_t>(arrangement)]));
    }
}

} // namespace
} // namespace layouts

int main(int argc, char** argv) try {
    using namespace layouts;
    inputs given = make_inputs((std::size_t{1} << 30) / sizeof(wide), 256);
    for (const std::string_view name : std::vector<std::string_view>(argv + 1, argv + argc)) {
        const orime::device device(name);
        for (const bool himeno : {false, true}) {
            require_agreement(device, himeno);
            for (const layout arrangement : fixed_layouts(himeno)) time_fixed(device, given, arrangement, himeno);
            for (const workload work : workloads_of(himeno)) time_automatic(device, given, work);
        }
        time_uploads(device, given);
    }
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}

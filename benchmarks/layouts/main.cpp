// layouts_benchmark [--only WORKLOAD[/LAYOUT]] DEVICE...: times every workload under every layout, and prints
// tab-separated lines for layouts.py.
#include "../harness/program.hpp"
#include "timing.hpp"
#include "with_orime.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>
#include <stdexcept>

namespace layouts {
namespace {

constexpr std::array workload_names{"stream4", "stream16", "gather", "alternating", "himeno"};
constexpr std::array layout_names{"aos", "soa", "aosoa", "automatic"};

std::string_view name_of(workload work) { return workload_names[static_cast<std::size_t>(work)]; }
std::string_view name_of(layout arrangement) { return layout_names[static_cast<std::size_t>(arrangement)]; }

inputs make_inputs(std::size_t records, int side) {
    inputs made{std::vector<wide>(records), std::vector<int>(records), side};
    std::minstd_rand random(1);
    for (wide& record : made.records)
        for (double& value : record.f) value = static_cast<double>(random()) / 1e9;
    std::iota(made.where.begin(), made.where.end(), 0);
    std::shuffle(made.where.begin(), made.where.end(), random);
    return made;
}

/// Returns the plain peer, or an empty contender. NVIDIA's OpenCL is compared with the CUDA peer of the same run.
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

/// Returns the workloads that `--only` selects for a layout.
std::vector<workload> chosen(std::string_view only, layout arrangement, bool himeno) {
    std::vector<workload> works = workloads_of(himeno);
    std::erase_if(works, [&](workload work) {
        return !only.empty() && only != name_of(work) &&
               only != fmt::format("{}/{}", name_of(work), name_of(arrangement));
    });
    return works;
}

bool chooses_any(std::string_view only, bool himeno) {
    const auto has_work = [&](layout arrangement) { return !chosen(only, arrangement, himeno).empty(); };
    return has_work(layout::automatic) || std::ranges::any_of(fixed_layouts(himeno), has_work);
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
            throw std::runtime_error(fmt::format("the results under {} disagree", name_of(arrangement)));
    }
}

void print(const orime::device& device, std::string_view work, layout arrangement, std::string_view who, double value) {
    harness::print(device, fmt::format("{}/{}", work, name_of(arrangement)), who, value);
}

void time_fixed(const orime::device& device, workload work, layout arrangement, const contender& ours,
                const contender& plain) {
    const std::vector<double> best = best_times(plain.run ? std::vector{ours, plain} : std::vector{ours}, work);
    for (std::size_t k = 0; k < best.size(); ++k)
        print(device, name_of(work), arrangement, k == 0 ? "orime" : "plain", best[k]);
}

/// `automatic` takes turns with the fastest of the fixed layouts, which makes as many launches.
void time_automatic(const orime::device& device, const inputs& given, workload work,
                    const std::vector<contender>& fixed) {
    constexpr int most_uploads = 3;
    constexpr double enough_milliseconds = 10'000;
    const std::vector<double> times = best_times(fixed, work, 2);
    const auto fastest = static_cast<std::size_t>(std::ranges::min_element(times) - times.begin());
    std::array best{HUGE_VAL, HUGE_VAL};
    double spent = 0;
    for (int uploads = 0; uploads < most_uploads && spent < enough_milliseconds; ++uploads) {
        const contender fresh = with_orime(given, layout::automatic, work == workload::himeno, device);
        const auto [ours, rival] = mean_times({fresh, fixed[fastest]}, work, batch_length(times[fastest]));
        best = {std::min(best[0], ours), std::min(best[1], rival)};
        spent += (ours + rival) * full_launches;
    }
    print(device, name_of(work), layout::automatic, "orime", best[0]);
    print(device, name_of(work), layout::automatic, "best_fixed", best[1]);
}

void time_loops(const orime::device& device, const inputs& given, bool himeno, std::string_view only) {
    require_agreement(device, himeno);
    const std::vector<workload> under_automatic = chosen(only, layout::automatic, himeno);
    std::vector<contender> fixed;
    for (const layout arrangement : fixed_layouts(himeno)) {
        const std::vector<workload> works = chosen(only, arrangement, himeno);
        if (works.empty() && under_automatic.empty()) continue;
        fixed.push_back(with_orime(given, arrangement, himeno, device));
        const contender plain = works.empty() ? contender{} : plain_on(device, given, arrangement, himeno);
        for (const workload work : works) time_fixed(device, work, arrangement, fixed.back(), plain);
    }
    for (const workload work : under_automatic) time_automatic(device, given, work, fixed);
}

void time_uploads(const orime::device& device, inputs& given) {
    std::array best{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    std::array<std::int64_t, 3> allocated{};
    for (int round = 0; round < rounds; ++round) {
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

void time_device(harness::row_runner& runner) {
    const std::string_view only = runner.only();
    const bool on_records = only == "upload" || chooses_any(only, false);
    static inputs given = make_inputs(on_records ? (std::size_t{1} << 30) / sizeof(wide) : 0, 256);
    // The workloads of one kind share their arrays, so they are measured together.
    for (const bool himeno : {false, true})
        if (chooses_any(only, himeno))
            runner.run(himeno ? "himeno" : "records", [&] { time_loops(runner.device(), given, himeno, only); });
    runner.attempt("upload", [&] { time_uploads(runner.device(), given); });
}

} // namespace
} // namespace layouts

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, layouts::time_device); }

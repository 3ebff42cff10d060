// black_scholes_benchmark DEVICE...: times the example and its peers, and prints tab-separated lines for maths.py.
#include "../../examples/black_scholes/black_scholes.hpp"
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "peers.hpp"

namespace maths {
namespace {

static_assert(rate == black_scholes::rate && volatility == black_scholes::volatility);

/// Returns the plain peer and then the one with fast maths, if the device has them.
std::vector<contender> peers_of(const black_scholes::book& book) {
    const options given{book.spots.to_vector(), book.strikes.to_vector(), book.years.to_vector()};
    if (!is_gpu(book.device)) return {plain_openmp(given), fast_math_openmp(given)};
#ifdef HAS_PLAIN_CUDA
    if (is_first_nvidia_gpu(book.device)) return {plain_cuda(given)};
#endif
    return {};
}

void time_size(const orime::device& device, std::int64_t count) {
    constexpr std::array names{"orime", "plain", "fast_math"};
    black_scholes::book book(count, device);
    const auto run = repeated([&] { book.price_all(); }, orime::wait);
    std::vector<contender> all = peers_of(book);
    all.insert(all.begin(), {run, [&] { return total_of(book.calls.read().data(), book.puts.read().data(), count); }});
    const std::vector<double> best = best_times(all, 20);
    const double ours = all[0].result().magnitude;
    for (std::size_t k = 0; k < all.size(); ++k) {
        print(device, std::to_string(count), names[k], best[k]);
        if (const double theirs = all[k].result().magnitude; !(std::abs(theirs / ours - 1) < 1e-11))
            throw std::runtime_error(fmt::format("Orime's prices add up to {}, but {} has {}", ours, names[k], theirs));
    }
}

void time_device(row_runner& runner) {
    const bool on_gpu = is_gpu(runner.device());
    for (const std::int64_t count : {1'000, on_gpu ? 1'000'000 : 100'000, on_gpu ? 100'000'000 : 4'000'000})
        runner.attempt(std::to_string(count), [&] { time_size(runner.device(), count); });
}

} // namespace
} // namespace maths

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, maths::time_device); }

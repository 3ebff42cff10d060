// black_scholes_benchmark DEVICE...: times the example and its peers, and prints tab-separated lines for maths.py.
#include "../../examples/black_scholes/black_scholes.hpp"
#include "each_device.hpp"
#include "peers.hpp"

namespace maths {
namespace {

static_assert(rate == black_scholes::rate && volatility == black_scholes::volatility);

/// The plain peer, then the one with fast maths, as far as the device has them.
std::vector<contender> peers_of(const black_scholes::book& book) {
    const options given{book.spots.to_vector(), book.strikes.to_vector(), book.years.to_vector()};
    if (book.device.kind() == orime::device_kind::cpu) return {plain_openmp(given), fast_math_openmp(given)};
#ifdef HAS_PLAIN_CUDA
    if (book.device.name().ends_with(":0") && book.device.description().find("NVIDIA") != std::string::npos)
        return {plain_cuda(given)};
#endif
    return {};
}

void time_size(const orime::device& device, std::int64_t count) {
    constexpr std::array names{"orime", "plain", "fast_math"};
    black_scholes::book book(count, device);
    const auto run = [&](int launches) {
        for (; launches > 0; --launches) book.price_all();
        orime::wait();
    };
    std::vector<contender> all = peers_of(book);
    all.insert(all.begin(), {run, [&] { return total_of(book.calls.read().data(), book.puts.read().data(), count); }});
    const std::vector<double> best = gangs::best_times(all, 20);
    const double ours = all[0].result().magnitude;
    for (std::size_t k = 0; k < all.size(); ++k) {
        gangs::print(device, std::to_string(count), names[k], best[k]);
        if (const double theirs = all[k].result().magnitude; !(std::abs(theirs / ours - 1) < 1e-11))
            throw std::runtime_error(fmt::format("Orime's prices add up to {}, but {} has {}", ours, names[k], theirs));
    }
}

void time_device(const orime::device& device) {
    const bool is_gpu = device.kind() == orime::device_kind::gpu;
    for (const std::int64_t count : {1'000, is_gpu ? 1'000'000 : 100'000, is_gpu ? 100'000'000 : 4'000'000})
        time_size(device, count);
}

} // namespace
} // namespace maths

int main(int argc, char** argv) { return maths::on_each_device(argc, argv, maths::time_device); }

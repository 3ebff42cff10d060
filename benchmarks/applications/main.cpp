// applications_benchmark [--only ROW] DEVICE...: times the steps of the two example applications, and of their OpenMP
// twins, and prints tab-separated lines for applications.py.
#include "../../examples/flow/solver.hpp"
#include "../../examples/molecules/simulation.hpp"
#include "../harness/program.hpp"
#include "../harness/timing.hpp"
#include "twins.hpp"

namespace applications {
namespace {

using namespace harness;

contender flow_in_orime(int n, const orime::device& device) {
    const auto own = std::make_shared<flow::solver>(n, flow::four_shocks, device);
    const auto mass = [=] {
        fingerprint sum;
        const auto cells = own->cells();
        for (int j = 0; j < n; ++j)
            for (int i = 0; i < n; ++i) sum.magnitude += cells(j, i).density;
        return sum;
    };
    return {repeated([=] { own->step(1); }, orime::wait), mass};
}

template <class Layout>
contender molecules_in_orime(int unit_cells, const orime::device& device) {
    const auto own = std::make_shared<molecules::simulation<Layout>>(unit_cells, device);
    return {repeated([=] { own->step(); }, orime::wait), [=] { return fingerprint{0, own->potential_energy()}; }};
}

/// A batch has enough steps to include the making of new cell lists. The first compiles the kernels.
void compete(const row_runner& runner, std::string_view row,
             const std::vector<std::pair<const char*, contender>>& all) {
    constexpr int steps = 10;
    std::vector<double> best(all.size(), 1e30);
    for (int round = 0; round < 4; ++round)
        for (std::size_t k = 0; k < all.size(); ++k)
            best[k] = std::min(best[k], milliseconds([&] { all[k].second.run(steps); }) / steps);
    const double expected = all[0].second.result().magnitude;
    for (std::size_t k = 0; k < all.size(); ++k) {
        if (!(std::abs(all[k].second.result().magnitude / expected - 1) < 1e-9))
            throw std::runtime_error(fmt::format("{} has another result", all[k].first));
        print(runner.device(), row, all[k].first, best[k]);
    }
}

void time_device(row_runner& runner) {
    const orime::device& device = runner.device();
    runner.attempt("flow", [&] {
        constexpr int cells = 1024;
        compete(runner, "flow", {{"openmp", flow_in_openmp(cells)}, {"automatic", flow_in_orime(cells, device)}});
    });
    runner.attempt("molecules", [&] {
        constexpr int unit_cells = 30;
        compete(runner, "molecules",
                {{"openmp", molecules_in_openmp(unit_cells)},
                 {"automatic", molecules_in_orime<orime::automatic>(unit_cells, device)},
                 {"aos", molecules_in_orime<orime::aos>(unit_cells, device)},
                 {"soa", molecules_in_orime<orime::soa>(unit_cells, device)}});
    });
}

} // namespace
} // namespace applications

int main(int argc, char** argv) { return harness::on_each_device(argc, argv, applications::time_device); }

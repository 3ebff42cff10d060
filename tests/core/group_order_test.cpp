// Groups that wait for each other give the usual bits, whatever the order in which they start and however few run at
// once. PoCL is a hard case: it runs only as many groups as it has threads.
#include "faulty_backend.hpp"
#include "support.hpp"

#include "core/runtime/jit/jit_planner.hpp"

#include <orime/cg.hpp>

#include <numeric>

namespace core_test {
namespace {

/// Returns the default device as one that promises nothing but a fence, if it has one. On x86, stores need none.
std::optional<orime::device> device_with_only_a_fence() {
    const orime::detail::device_traits& real = spare_backend().traits();
    bool has_fence = real.has_device_fence;
#ifdef __x86_64__
    has_fence |= real.kernels.has_slow_barriers;
#endif
    if (!has_fence) return std::nullopt;
    static const orime::device made = [] {
        const auto [device, backend] = new_faulty_device();
        backend->claimed.kind = orime::device_kind::gpu; // The solver then stores its matrix as it does for one.
        backend->claimed.parameter_bytes = 4096;
        backend->claimed.has_device_fence = true;
        backend->claimed.has_cooperative_launch = backend->claimed.starts_groups_in_order = false;
        backend->claimed.kernels.persistent.groups_per_unit = 16; // Not all of those can run at once.
        return device;
    }();
    return made;
}

bool has_kernel_with(const orime::device& where, bool orime::detail::kernel_key::* feature) {
    auto& planner = dynamic_cast<orime::detail::jit_planner&>(orime::detail::access::state(where)->planner());
    return std::ranges::any_of(planner.kernels().all(), [&](const auto& entry) { return entry.first.*feature; });
}

TEST_CASE("a scan takes its tiles by ticket where groups may start in any order" * doctest::test_suite("huge")) {
    const std::optional<orime::device> where = device_with_only_a_fence();
    if (!where) return;
    for (const std::size_t count : {1U, 4096U, 300'000U}) {
        std::vector<std::int64_t> values(count), found(count), expected(count);
        std::iota(values.begin(), values.end(), -7);
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), std::int64_t{0});
        orime::loop(count).on(*where).with(values).exclusive_scan(found, [](auto i, auto x) { return x[i]; });
        CHECK(found == expected);
    }
    CHECK(has_kernel_with(*where, &orime::detail::kernel_key::takes_tickets));
}

TEST_CASE("CG is one persistent kernel without a cooperative launch" * doctest::test_suite("huge")) {
    const std::optional<orime::device> where = device_with_only_a_fence();
    if (!where) return;
    constexpr int rows = 2000;
    std::vector<int> start{0}, column;
    std::vector<double> value, b;
    for (int i = 0; i < rows; ++i) {
        for (const int j : {i - 700, i - 1, i, i + 1, i + 700}) {
            if (j < 0 || j >= rows) continue;
            column.push_back(j);
            value.push_back(j == i ? 4.5 + i % 3 : -1.0);
        }
        start.push_back(static_cast<int>(column.size()));
        b.push_back(i % 17);
    }
    const auto solve_on = [&](const orime::device& target) {
        std::vector<double> x(rows);
        CHECK(orime::cg_solver(orime::csr_view(start, column, value), {.device = target}).solve(b, x).status ==
              orime::cg_status::converged);
        return x;
    };
    CHECK(solve_on(*where) == solve_on(orime::device("check")));
    CHECK(has_kernel_with(*where, &orime::detail::kernel_key::calls_roll));
}

} // namespace
} // namespace core_test

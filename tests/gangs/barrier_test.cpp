// A barrier stands only where memory needs it. The other tests, under a race checker, show that none is missing.
#include "core/lowering/lower.hpp"
#include "tests/core/support.hpp"

using namespace orime::detail;

namespace {

template <class Kernel>
std::int64_t count_barriers(Kernel /*kernel*/, bool aliased = false) {
    using row = row_adapter<double>;
    const traced_kernel traced(gang_kernel<Kernel, gang_shape<0>, false, index_space<1, false>, row, row>::code);
    const kernel_key key{
        .what = kernel_key::phase::loop, .kernels = {&traced}, .aliased = aliased, .lanes = 32, .gang = {32}};
    return std::ranges::count(lower(key, "test").code.statements, opcode::barrier, &ir::statement::op);
}

} // namespace

TEST_CASE("steps that touch different arrays need no barrier" * doctest::test_suite("files")) {
    const auto apart = [](auto gang, auto, auto x, auto y) {
        auto own = orime::per_lane(gang, 0.0);
        for (auto k : orime::range(0, x.size())) gang.each([&](auto lane) { own[lane] += x[k]; });
        gang.each([&](auto lane) { y[lane] = own[lane]; });
    };
    CHECK(count_barriers(apart) == 0);
    CHECK(count_barriers(apart, true) == 1);
}

TEST_CASE("a tile has a barrier after its zeros, its stores and its loads" * doctest::test_suite("files")) {
    CHECK(count_barriers([](auto gang, auto, auto x, auto y) {
              auto tile = orime::shared<double, 32>(gang);
              for (auto first : orime::range(0, x.size(), 32)) {
                  gang.each([&](auto lane) { tile[lane] = x[first + lane]; });
                  for (auto k : orime::range(0, gang.size()))
                      gang.each([&](auto) { orime::atomic_add(y[0], tile[k]); });
              }
          }) == 3);
}

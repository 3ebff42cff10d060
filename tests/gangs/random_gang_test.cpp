// Seeded programs of steps, branches, loops and workers. A device must give what one thread of the host gives, which
// runs them as the plain nested loops that they are. Under a race checker, this also shows that no barrier is missing.
#include "tests/core/support.hpp"

using namespace core_test;

namespace {

constexpr int workers = 3;
constexpr int lanes = 4;
constexpr int cells = workers * lanes;
constexpr int nesting = 2; ///< With more, PoCL takes very long to compile some programs.

/// What a gang or a worker acts on: `count` cells of its own in each of the arrays.
template <class Team, class Value, class Cell, class Own>
struct actor {
    const Team& team;
    Value& uniform;
    Cell cell; ///< Takes which of three arrays, and a position.
    Own own;   ///< Takes a lane's indices, and gives its per_lane value.
    int count;
};

template <class Actor>
[[gnu::noinline]] void act(const Actor& on, uint64_t seed, int depth);

template <class Actor>
void act_as_workers(const Actor& on, uint64_t seed, int depth) {
    on.team.workers([&](const auto& worker, auto w) {
        auto uniform = orime::local(w, on.uniform + orime::cast<unsigned>(w));
        const auto cell = [&](int array, auto k) -> auto& { return on.cell(array, w * lanes + k); };
        const auto own = [&](auto lane) -> auto& { return on.own(w, lane); };
        act(actor<decltype(worker), decltype(uniform), decltype(cell), decltype(own)>{worker, uniform, cell, own,
                                                                                      lanes},
            seed, depth);
        cell(2, 0) += uniform;
    });
}

template <class Actor>
void act(const Actor& on, uint64_t seed, int depth) {
    random_numbers random(seed);
    for (int64_t steps = random.between(2, 4); steps > 0; --steps) {
        const auto array = static_cast<int>(random.between(0, 2));
        const int64_t shift = random.between(0, on.count - 1);
        const uint64_t inner = random.bits();
        const auto moved = [&](auto... lane) -> auto& {
            return on.cell(array, (on.team.position_of({lane...}) + shift) % on.count);
        };
        const auto nested = [&] { act(on, inner, depth - 1); };
        switch (random.between(0, depth > 0 ? 12 : 6)) {
        case 0: on.team.each([&](auto... lane) { on.own(lane...) = 3U * on.own(lane...) + moved(lane...); }); break;
        case 1: on.team.each([&](auto... lane) { moved(lane...) += on.own(lane...) ^ on.uniform; }); break;
        case 2: on.team.each([&](auto... lane) { orime::atomic_add(on.cell(array, shift), on.own(lane...)); }); break;
        case 3: on.uniform = 5U * on.uniform + on.cell(array, shift); break;
        case 4: on.cell(array, shift) = on.uniform; break;
        case 5: on.uniform += orime::cast<unsigned>(on.team.sum(moved)); break;
        case 6: on.uniform += orime::atomic_fetch_add(on.cell(array, shift), 7U); break;
        case 7: orime::when(on.uniform % 2U == 0U, nested, [&] { act(on, ~inner, depth - 1); }); break;
        case 8: orime::when(on.cell(array, shift) % 3U != 0U, nested); break;
        case 9:
            for ([[maybe_unused]] auto pass : orime::range(0, on.uniform % 3U)) nested();
            break;
        case 10: {
            auto passes = orime::local(on.uniform, 0U);
            orime::repeat_while([&] { return passes++ < on.cell(array, shift) % 3U; }, nested);
            break;
        }
        default:
            if constexpr (std::remove_cvref_t<decltype(on.team)>::rank == 2) act_as_workers(on, inner, depth - 1);
        }
    }
}

template <class Gang, class Index, class Row>
[[gnu::noinline]] void run_program(uint64_t seed, const Gang& gang, const Index& t, const Row& x) {
    auto first = orime::shared<unsigned, cells>(gang);
    auto second = orime::shared<unsigned, cells>(gang);
    auto values = orime::per_lane(gang, 1U);
    auto uniform = orime::local(t, orime::cast<unsigned>(t));
    const auto cell = [&](int array, auto k) -> auto& {
        return array == 0 ? first[k] : array == 1 ? second[k] : x[t * cells + k];
    };
    const auto own = [&](auto w, auto lane) -> auto& { return values(w, lane); };
    act(actor<Gang, decltype(uniform), decltype(cell), decltype(own)>{gang, uniform, cell, own, cells}, seed, nesting);
    gang.each([&](auto w, auto lane) {
        const auto k = w * lanes + lane;
        cell(2, k) += 3U * first[k] + 5U * second[k] + 7U * values(w, lane) + uniform;
    });
}

template <uint64_t Seed>
void check_program() {
    INFO("seed ", Seed);
    const auto program = [](auto gang, auto t, auto x) { run_program(Seed, gang, t, x); };
    std::vector<unsigned> x = counting<unsigned>(5 * cells);
    std::vector<unsigned> expected = x;
    orime::loop(5).gangs(workers, lanes).with(x).run(program);
    orime::loop(5).gangs(workers, lanes).offload_if(false).with(expected).run(program);
    CHECK_SAME(x, expected);
}

} // namespace

TEST_CASE("random programs of a gang give what plain loops give") {
    []<uint64_t... Seed>(std::integer_sequence<uint64_t, Seed...>) {
        (check_program<Seed>(), ...);
    }(std::make_integer_sequence<uint64_t, 24>{});
}

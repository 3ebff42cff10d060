#include "with_orime.hpp"

#include "../../examples/himeno/himeno.hpp"

ORIME_RECORD(layouts::wide, f);

namespace layouts {
namespace {

using blocked = orime::per_device<orime::aosoa<cpu_block>, orime::aosoa<gpu_block>>;

constexpr auto stream4 = [](auto i, auto p) {
    p[i].f[0] += dt * p[i].f[5];
    p[i].f[9] += dt * p[i].f[13];
};
constexpr auto stream16 = [](auto i, auto p) {
    for (int k = 0; k < fields; ++k) p[i].f[k] = decay * p[i].f[k] + dt;
};
constexpr auto gather = [](auto i, auto p, auto where, auto out) {
    const auto other = p[where[i]];
    auto sum = orime::local(i, 0.0);
    for (int k = 0; k < fields; ++k) sum += other.f[k];
    out[i] = sum;
};

template <class Layout>
contender on_records(const inputs& given, const orime::device& device) {
    struct data {
        orime::array<wide, Layout> p;
        orime::array<int> where;
        orime::array<double> out;
    };
    const auto all = std::make_shared<data>(data{orime::array<wide, Layout>(given.records), orime::array(given.where),
                                                 orime::array<double>(given.where.size())});
    // A loop of one iteration uploads everything, without telling `automatic` which workload follows.
    orime::loop(1).on(device).with(all->p, all->where, all->out).run(gather);
    orime::wait();
    const auto run = [=](workload work, int launches) {
        const auto each = orime::loop(all->p.size()).on(device).with(all->p);
        for (int launch = 0; launch < launches; ++launch) {
            if (step_of(work, launch) == workload::stream4)
                each.run(stream4);
            else if (work == workload::stream16)
                each.run(stream16);
            else
                each.with(all->where, all->out).run(gather);
        }
        orime::wait();
    };
    return {run, [=] {
                return orime::loop(all->out.size())
                    .on(device)
                    .with(all->out)
                    .sum([](auto i, auto out) { return out[i]; })
                    .get();
            }};
}

template <class Layout>
contender on_grid(int side, const orime::device& device) {
    const auto all = std::make_shared<himeno::problem<Layout>>(himeno::grid{side, side, 2 * side});
    using orime::range;
    orime::loop(range(1, 2), range(1, 2), range(1, 2)).on(device).sum([&](int i, int j, int k) {
        return himeno::relax(*all, i, j, k);
    });
    orime::wait();
    const auto residual = std::make_shared<orime::scalar<float>>();
    const auto run = [=](workload, int launches) {
        for (; launches > 1; --launches) all->sweep(device);
        *residual = all->sweep(device);
        orime::wait();
    };
    return {run, [=] { return residual->get(); }};
}

} // namespace

contender with_orime(const inputs& given, layout arrangement, bool himeno, const orime::device& device) {
    switch (arrangement) {
    case layout::aos:
        return himeno ? on_grid<orime::order<1, 2, 3, 0>>(given.side, device) : on_records<orime::aos>(given, device);
    case layout::soa:
        return himeno ? on_grid<orime::order<0, 1, 2, 3>>(given.side, device) : on_records<orime::soa>(given, device);
    case layout::aosoa: return on_records<blocked>(given, device);
    case layout::automatic: break;
    }
    return himeno ? on_grid<orime::automatic>(given.side, device) : on_records<orime::automatic>(given, device);
}

std::function<void()> upload(inputs& given, layout arrangement, const orime::device& device) {
    const auto region = std::make_shared<orime::data_region>(
        device, arrangement == layout::aos   ? orime::copyin(given.records, orime::aos{})
                : arrangement == layout::soa ? orime::copyin(given.records, orime::soa{})
                                             : orime::copyin(given.records, blocked{}));
    orime::wait();
    return [region] { region->close(); };
}

} // namespace layouts

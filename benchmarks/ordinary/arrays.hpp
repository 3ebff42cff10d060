// A problem's data on a device, as both forms of a kernel take it.
#pragma once

#include "workloads.hpp"

#include <orime/orime.hpp>

namespace ordinary {

struct arrays {
    arrays(const problem& given, const char* name)
        : kind(given.kind), side(given.side), count(given.count), device(name), a(given.a), b(given.b), c(given.count),
          values(given.values), starts(given.starts), columns(given.columns) {}

    workload kind;
    int side, count;
    orime::device device;
    orime::array<double> a, b, c, values;
    orime::array<int> starts, columns;
    orime::scalar<double> sum;
};

inline contender make_contender(const problem& given, const char* device, void (*launch)(arrays&)) {
    const auto data = std::make_shared<arrays>(given, device);
    return {repeated([=] { launch(*data); }, orime::wait), [=] {
                const double sum = data->sum.get();
                return data->kind == workload::dot ? fingerprint_of(&sum, 1)
                                                   : fingerprint_of(data->c.read().data(), data->count);
            }};
}

} // namespace ordinary

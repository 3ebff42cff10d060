// What the tests of the algorithms share.
#pragma once

#include "tests/core/support.hpp"

#include <algorithm>

namespace algorithm_test {

using namespace core_test;

struct grain {
    double mass;
    std::int32_t cell;
    double charge;

    friend bool operator==(const grain&, const grain&) = default;
};
ORIME_RECORD(grain, mass, cell, charge);

/// Their masses and charges are small integers, so any order of additions is exact.
inline std::vector<grain> some_grains(size_t count) {
    random_numbers random(count);
    std::vector<grain> all;
    while (all.size() < count)
        all.push_back({static_cast<double>(all.size()), static_cast<int>(random.between(-3, 40)),
                       static_cast<double>(random.between(-9, 9))});
    return all;
}

inline constexpr auto cell_of = [](const auto& one) { return one.cell; };

} // namespace algorithm_test

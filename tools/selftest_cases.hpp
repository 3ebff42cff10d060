// Small programs that, between them, use each part of the kernel language that a device could get wrong.
#pragma once

#include <orime/device.hpp>

#include <span>
#include <string_view>
#include <vector>

namespace orime::command {

struct selftest_case {
    std::string_view name;
    bool needs_doubles;
    /// Gives the bits of its results, with one pattern for every NaN.
    std::vector<std::uint64_t> (*run)(const device& where);
};

[[nodiscard]] std::span<const selftest_case> selftest_cases();

} // namespace orime::command

// These tests name the check device, whichever is the default.
#pragma once

#include "tests/core/support.hpp"

#include <fmt/format.h>

namespace core_test {

inline orime::device checker() { return orime::device("check"); }

/// What the check device says of the statements, or "nothing".
template <std::invocable Statements>
doctest::String finding(const Statements& statements) {
    try {
        statements();
    } catch (const orime::check_error& found) {
        return found.what();
    }
    return "nothing";
}

#define CHECK_FINDS(part, ...) CHECK(core_test::finding([&] { __VA_ARGS__; }) == doctest::Contains(part))

} // namespace core_test

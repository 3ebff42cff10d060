// The main function of the programs that maths.py runs.
#pragma once

#include "../gangs/timing.hpp"

namespace maths {

inline int on_each_device(int argc, char** argv, void (*measure)(const orime::device&)) try {
    if (argc < 2) {
        fmt::print(stderr, "usage: {} DEVICE...\n", argv[0]);
        return 2;
    }
    for (int k = 1; k < argc; ++k) measure(orime::device(argv[k]));
    return 0;
} catch (const std::exception& failure) {
    fmt::print(stderr, "{}\n", failure.what());
    return 1;
}

} // namespace maths

// A loop that the program and the plug-in each compile for themselves.
#pragma once

#include <orime/loop.hpp>

static void add(std::vector<double>& x, double amount) {
    orime::loop(x.size()).with(x, amount).run([](auto i, auto y, auto more) { y[i] += more; });
}

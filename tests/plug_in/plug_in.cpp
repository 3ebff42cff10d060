#include "add.hpp"

#include <orime/data_region.hpp>

/// Adds 10 to x before the call, and 10 after it, within a region of its own or none.
extern "C" void add_around(std::vector<double>& x, bool in_region, void (*call)(std::vector<double>&)) {
    const orime::data_region region(orime::copy(std::span(x).first(in_region ? x.size() : 0)));
    add(x, 10);
    call(x);
    add(x, 10);
}

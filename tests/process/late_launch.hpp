// Kernels whose first launch comes while the process exits.
#pragma once

#include <orime/orime.hpp>

#include <cstdio>
#include <vector>

namespace process_test {

/// Each factor is another kernel, which must be compiled. Prints the name, and 10 times the factor.
template <int Factor>
void print_new_sum(const char* name) {
    const std::vector<int> x{1, 2, 3, 4};
    std::vector<int> y(x.size());
    orime::loop(x.size()).with(x, y).run([](auto i, auto x, auto y) { y[i] = Factor * x[i]; });
    std::printf("%s %d\n", name, y[0] + y[1] + y[2] + y[3]);
}

/// Its destructor calls the function, if it has been given one.
struct last_words {
    void (*say)() = nullptr;
    ~last_words() {
        if (say != nullptr) say();
    }
};

} // namespace process_test

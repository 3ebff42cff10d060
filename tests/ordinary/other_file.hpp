// Declares what other_file.cpp defines.
#pragma once

namespace ordinary_test {

double defined_elsewhere(double x, int order);
extern double gain_elsewhere;

struct remote {
    int count;
    double* values;

    void clear(int i) const;
};

} // namespace ordinary_test

#include <law.hpp>

double force(double x) { return stiffness * x + PRELOAD; }

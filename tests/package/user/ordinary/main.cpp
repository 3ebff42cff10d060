#include <cstdio>

double total_force();

int main() { std::printf("sum %g\n", total_force()); }

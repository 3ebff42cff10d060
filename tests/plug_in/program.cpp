// The program and its plug-in take turns on one vector, in every combination of their regions.
#include "add.hpp"

#include <orime/data_region.hpp>

#include <dlfcn.h>

#include <cstdio>

int main(int /*argc*/, char** argv) {
    using values = std::vector<double>;
    void* plug_in = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (plug_in == nullptr) return std::puts(dlerror()), 1;
    const auto add_around = reinterpret_cast<void (*)(values&, bool, void (*)(values&))>(dlsym(plug_in, "add_around"));

    for (const bool has_region : {true, false}) {
        for (const bool plug_in_has_region : {false, true}) {
            values x(8, 100.0);
            orime::data_region region(orime::copy(std::span(x).first(has_region ? x.size() : 0)));
            add(x, 1);
            add_around(x, plug_in_has_region, [](values& y) { add(y, 2); });
            add(x, 4);
            region.close();
            std::printf("regions %d and %d: %g\n", int{has_region}, int{plug_in_has_region}, x[7]);
            if (x != values(8, 127.0)) return 1;
        }
    }
}

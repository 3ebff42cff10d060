// Knows nothing of Orime. Loads a plug-in, runs it and unloads it, twice.
#include <dlfcn.h>

#include <cstdio>

int main(int /*argc*/, char** argv) {
    for (int round = 0; round < 2; ++round) {
        void* plug_in = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
        if (plug_in == nullptr) return std::puts(dlerror()), 1;
        if (reinterpret_cast<int (*)()>(dlsym(plug_in, "run_program"))() != 0 || dlclose(plug_in) != 0) return 1;
    }
}

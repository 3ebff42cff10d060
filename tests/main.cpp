// The tests run on the default device, which ORIME_DEVICE chooses.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>

int main(int argc, char** argv) {
    // Run by hand too, the tests leave the user's own caches alone.
    ::setenv("ORIME_CACHE_DIR", ORIME_TEST_CACHE "/orime", 0);
    ::setenv("POCL_CACHE_DIR", ORIME_TEST_CACHE "/pocl", 0);
    ::setenv("CUDA_CACHE_PATH", ORIME_TEST_CACHE "/nvidia", 0);
    return doctest::Context(argc, argv).run();
}

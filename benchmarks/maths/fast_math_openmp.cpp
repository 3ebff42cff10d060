// Under -ffast-math, g++ calls glibc's vector functions where it has them.
#include "openmp_peer.hpp"

harness::contender maths::fast_math_openmp(const options& given) { return openmp_peer(given); }

// The peer that calls libm.
#include "openmp_peer.hpp"

harness::contender maths::plain_openmp(const options& given) { return openmp_peer(given); }

// Inputs that Orime and its peers, on any device, can all make for themselves.
#pragma once

#ifdef __CUDACC__
#define ON_ANY_DEVICE __host__ __device__
#else
#define ON_ANY_DEVICE
#endif

namespace harness {

/// Hashes a 32-bit index to random bits. Each device generates its large inputs from these, which saves copying them.
template <class Word>
ON_ANY_DEVICE Word scrambled(Word index) {
    const Word once = (index ^ (index >> 15)) * 0x9E3779B1U;
    const Word twice = (once ^ (once >> 13)) * 0x85EBCA77U;
    return twice ^ (twice >> 16);
}

} // namespace harness

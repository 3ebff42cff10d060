// What Orime or a peer provides for one workload.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <type_traits>

namespace harness {

/// A checksum of a result. An exact peer must match Orime's hash, and fast maths need only come near its magnitude.
struct fingerprint {
    std::uint64_t hash = 0; ///< The sum of (2 k + 1) times the k-th value's bits, or a scan's k-th value as an integer.
    double magnitude = 0;   ///< The sum of the absolute values. Scans leave it 0.
};

template <class T>
fingerprint fingerprint_of(const T* values, std::int64_t count) {
    fingerprint result;
    for (std::int64_t k = 0; k < count; ++k) {
        std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t> bits = 0;
        static_assert(sizeof bits == sizeof(T));
        std::memcpy(&bits, values + k, sizeof bits);
        result.hash += static_cast<std::uint64_t>(2 * k + 1) * bits;
        result.magnitude += std::abs(static_cast<double>(values[k]));
    }
    return result;
}

/// Orime or a peer, ready to run one workload. Its functions are empty if a peer lacks that workload.
struct contender {
    /// Does the work this many times, and waits.
    std::function<void(int launches)> run;
    std::function<fingerprint()> result;
};

/// Makes a contender's `run` from one launch and a wait.
template <class Launch, class Wait = void (*)()>
std::function<void(int)> repeated(Launch launch, Wait wait = [] {}) {
    return [launch, wait](int launches) {
        for (; launches > 0; --launches) launch();
        wait();
    };
}

} // namespace harness

// Keeps compiled kernels on disk, so that later processes need not compile them again.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orime::detail {

/// Maps text to bytes, and may be shared by threads and processes. It only saves time, so it reports no failures: what
/// cannot be read or trusted is a miss, and what cannot be written is dropped.
class kernel_cache {
public:
    static constexpr std::uintmax_t default_mebibytes = 256;

    /// The first store creates the folder. An empty path gives a cache that keeps nothing.
    /// Stores remove the entries that have gone unused longest, so that all fit in `most_bytes`.
    explicit kernel_cache(std::filesystem::path folder, std::uintmax_t most_bytes = default_mebibytes << 20);

    /// Uses ORIME_CACHE_DIR, else $XDG_CACHE_HOME/orime, else $HOME/.cache/orime, else keeps nothing.
    /// Throws input_error if ORIME_CACHE_MIB is no size.
    static kernel_cache from_environment();

    /// The key must hold all that the binary depends on: source, options, device and driver.
    std::optional<std::string> find(std::string_view key) const;

    /// Replaces any earlier entry; a reader sees the old one or the new one, whole.
    void store(std::string_view key, std::string_view binary) const;

private:
    std::filesystem::path folder_;
    std::uintmax_t most_bytes_;
    mutable std::atomic<std::int64_t> room_ = 0; ///< After this many more bytes, the folder is listed again.
};

} // namespace orime::detail

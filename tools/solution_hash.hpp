// The hash by which the command and the benchmarks show that two solutions have the same bits.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <span>
#include <string>

namespace orime::command {

/// 64-bit FNV-1a.
[[nodiscard]] inline std::string hash_bits(std::span<const double> values) {
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const std::byte byte : std::as_bytes(values)) hash = (hash ^ std::to_integer<unsigned>(byte)) * 0x100000001B3;
    return fmt::format("{:016x}", hash);
}

} // namespace orime::command

// Computes a checksum that keeps up with a GPU's bus, which zlib's do not. It guards against chance, not malice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace orime::detail {

[[nodiscard]] std::uint64_t checksum_of(std::span<const std::byte> contents);

} // namespace orime::detail

/// \file
/// Random numbers that depend on a seed, an item and a draw alone, and so are the same on every device and in any
/// order.
///
/// The generator is Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011).
#pragma once

#include <orime/math.hpp>

#include <array>

namespace orime {
namespace detail {

/// Word is std::uint32_t in either form of a kernel.
template <int Rounds = 10, class Word>
ORIME_INLINE inline std::array<Word, 4> philox(const std::array<Word, 4>& counter, const std::array<Word, 2>& key) {
    if constexpr (Rounds == 0) {
        return counter;
    } else {
        const auto first = counter[0] * std::uint64_t{0xD2511F53};
        const auto second = counter[2] * std::uint64_t{0xCD9E8D57};
        const auto word = cast<std::uint32_t>;
        return philox<Rounds - 1, Word>({word(second >> 32) ^ counter[1] ^ key[0], word(second),
                                         word(first >> 32) ^ counter[3] ^ key[1], word(first)},
                                        {key[0] + 0x9E3779B9U, key[1] + 0xBB67AE85U});
    }
}

} // namespace detail

/// Returns 64 random bits that depend on these three integers alone, in a kernel or on the host. The seed is Philox's
/// key, and the item and the draw are the low and high halves of its counter.
template <detail::kernel_integer Seed, detail::kernel_integer Item, detail::kernel_integer Draw>
ORIME_INLINE inline detail::like<std::uint64_t, Seed, Item, Draw> random_bits(Seed seed, Item item, Draw draw) {
    using word = detail::like<std::uint32_t, Seed, Item, Draw>;
    const auto half = [](const auto& whole, int shift)
                          ORIME_INLINE { return word(cast<std::uint32_t>(cast<std::uint64_t>(whole) >> shift)); };
    const std::array<word, 4> words = detail::philox<10, word>(
        {half(item, 0), half(item, 32), half(draw, 0), half(draw, 32)}, {half(seed, 0), half(seed, 32)});
    return cast<std::uint64_t>(words[1]) << 32 | words[0];
}

/// Returns a random `float` or `double` in [0, 1), from the top 24 or 53 bits of random_bits(). Use the loop's index as
/// the item, and another draw for each number that an iteration needs:
/// \code
/// orime::loop(n).with(42, x, y).run([](auto i, auto seed, auto x, auto y) {
///     x[i] = orime::uniform<double>(seed, i, 0);
///     y[i] = orime::uniform<double>(seed, i, 1);
/// });
/// \endcode
template <std::floating_point T, detail::kernel_integer Seed, detail::kernel_integer Item, detail::kernel_integer Draw>
    requires detail::number<T>
ORIME_INLINE inline detail::like<T, Seed, Item, Draw> uniform(Seed seed, Item item, Draw draw) {
    constexpr int digits = std::numeric_limits<T>::digits;
    using whole = std::conditional_t<std::same_as<T, float>, std::int32_t, std::int64_t>;
    return cast<T>(cast<whole>(random_bits(seed, item, draw) >> (64 - digits))) * (1 / T{std::int64_t{1} << digits});
}

} // namespace orime

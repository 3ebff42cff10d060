// This is the NH hash of UMAC (RFC 4418): each word is mixed with a key, and the products of its halves are summed.
#include "core/runtime/regions/checksum.hpp"

#include "core/support/instruction_set.hpp"

#include <orime/detail/native_variants.hpp>

#include <algorithm>
#include <random>

namespace orime::detail {
namespace {

constexpr std::size_t key_words = 512;

/// Its kernel arguments are the words, the keys and the sum.
struct sum_of_products {
    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t /*begin*/, std::int64_t words) {
        const auto* contents = address<const std::byte>(args[0]);
        const auto* keys = address<const std::uint64_t>(args[1]);
        std::uint64_t sum = 0;
        for (std::int64_t k = 0; k < words; ++k) {
            std::uint64_t word = 0;
            std::memcpy(&word, contents + 8 * k, sizeof word);
            const std::uint64_t keyed = word ^ keys[k];
            // The word itself is added, since a half that is 0 would hide the other.
            sum += (keyed & 0xffffffffU) * (keyed >> 32) + word;
        }
        *address<std::uint64_t>(args[2]) = sum;
    }
};

} // namespace

std::uint64_t checksum_of(std::span<const std::byte> contents) {
    static const native_function add_up = choose_variant(compiled<sum_of_products>::vectorised<false>());
    static const auto keys = [] {
        std::array<std::uint64_t, key_words> made{};
        std::ranges::generate(made, std::mt19937_64());
        return made;
    }();

    std::uint64_t checksum = 0;
    const auto mix_in = [&](std::uint64_t part) { checksum = checksum * 0x9e3779b97f4a7c15U + part; };
    while (contents.size() >= 8) {
        const std::size_t words = std::min(contents.size() / 8, key_words);
        std::uint64_t sum = 0;
        const kernel_arg args[] = {
            {const_cast<std::byte*>(contents.data())}, {const_cast<std::uint64_t*>(keys.data())}, {&sum}};
        // A processor's own prefetching stops at the end of each page, and the next block is usually summed next.
        for (std::size_t line = 0; line < words; line += 8)
            __builtin_prefetch(
                reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(contents.data()) + 8 * (words + line)),
                0, 2);
        add_up(args, 0, static_cast<std::int64_t>(words));
        mix_in(sum);
        contents = contents.subspan(8 * words);
    }
    for (const std::byte last : contents) mix_in(static_cast<std::uint64_t>(last));
    return checksum;
}

} // namespace orime::detail

// The NH hash of UMAC (RFC 4418): the halves of each word, offset by a key for its position, are multiplied and summed.
#include "core/runtime/checksum.hpp"

#include "core/ir/native_choice.hpp"

#include <orime/detail/native_forms.hpp>

#include <random>

namespace orime::detail {
namespace {

constexpr std::size_t key_words = 512;

/// Its slots are the words, the keys and the sum.
struct sum_of_products {
    template <bool Vectorise>
    ORIME_INLINE static void run(const slot* slots, std::int64_t /*begin*/, std::int64_t words) {
        const auto* contents = address<const std::byte>(slots[0]);
        const auto* keys = address<const std::uint64_t>(slots[1]);
        std::uint64_t sum = 0;
        for (std::int64_t k = 0; k < words; ++k) {
            std::uint64_t word = 0;
            std::memcpy(&word, contents + 8 * k, sizeof word);
            const std::uint64_t keyed = word ^ keys[k];
            // The word itself is added, since a half that is 0 would hide the other.
            sum += (keyed & 0xffffffffU) * (keyed >> 32) + word;
        }
        *address<std::uint64_t>(slots[2]) = sum;
    }
};

} // namespace

std::uint64_t checksum_of(std::span<const std::byte> contents) {
    static const native_function add_up = widest_form(compiled<sum_of_products>::forms);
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
        const slot slots[] = {
            {const_cast<std::byte*>(contents.data())}, {const_cast<std::uint64_t*>(keys.data())}, {&sum}};
        add_up(slots, 0, static_cast<std::int64_t>(words));
        mix_in(sum);
        contents = contents.subspan(8 * words);
    }
    for (const std::byte last : contents) mix_in(static_cast<std::uint64_t>(last));
    return checksum;
}

} // namespace orime::detail

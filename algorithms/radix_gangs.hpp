// One pass of a radix sort on a GPU. A gang sorts one tile by the digit in shared memory, so
// that the keys of one digit leave for global memory side by side. Nothing here depends on the warp size.
#pragma once

#include "algorithms/radix_digits.hpp"

#include <orime/atomic.hpp>
#include <orime/control.hpp>
#include <orime/gang.hpp>

namespace orime::detail {

/// Lanes rank their keys in teams of 16, so that a team's mask and its count of one digit fit in one word.
inline constexpr int team_lanes = 16;
inline constexpr int keys_per_lane = 16;
static_assert(team_lanes * keys_per_lane == digit_values, "one shared array serves the ranking and the exchange");

struct lane_words {
    std::uint32_t at[keys_per_lane];
};
ORIME_RECORD(lane_words, at);

void for_each_digit(const auto& gang, const auto& body) {
    gang.each([&](auto lane) { when(lane < digit_values, [&] { body(lane); }); });
}

inline std::uint32_t count_bits(std::uint32_t mask) { return static_cast<std::uint32_t>(std::popcount(mask)); }
inline kernel_value<std::uint32_t> count_bits(const kernel_value<std::uint32_t>& mask) {
    return kernel_value<std::uint32_t>(defined_by{trace::emit(opcode::popcount, number_type::u32, mask.id())});
}

/// Calls take(lane, k, word) for each lane's words of the tile that starts at `first`. Past the end, it repeats the
/// last. A full tile has a path of its own, whose addresses differ by constants, and so need no registers.
template <int Lanes>
void load_tile(const auto& gang, const auto& words, const auto& first, const auto& slot_of, const auto& take) {
    gang.each([&](auto lane) {
        const auto load = [&](const auto& position_of) {
            for (int k = 0; k < keys_per_lane; ++k)
                take(lane, k, words[position_of(first + slot_of(lane, 0) + slot_of(0, k))]);
        };
        when(
            first + Lanes * keys_per_lane <= words.size(), [&] { load([](const auto& position) { return position; }); },
            [&] { load([&](const auto& position) { return min(position, words.size() - 1); }); });
    });
}

/// Neighbouring lanes have neighbouring slots.
template <int Lanes>
constexpr auto striped_slot = [](const auto& lane, int k) { return cast<int>(lane) + k * Lanes; };
/// A team has a run of the tile, and its lanes have neighbouring slots in each round.
constexpr auto slot_in_team = [](const auto& lane, int round) {
    return (cast<int>(lane) & -team_lanes) * keys_per_lane + (cast<int>(lane) & (team_lanes - 1)) + round * team_lanes;
};

/// Counts each digit in a gang's part of the keys, which is several tiles, so that few counts need a scan. `counts` has
/// a row for each digit, and a column for each part. `before_tile` gets, for each tile, the counts of its part so far.
template <int Lanes>
struct count_digits_in_gang {
    static constexpr bool is_unvectorised = true;

    void operator()(auto gang, auto part, auto part_length, auto order, auto keys, auto counts, auto differing,
                    auto before_tile) const {
        constexpr std::int64_t length = std::int64_t{Lanes} * keys_per_lane;
        auto own = shared<std::uint32_t, digit_values>(gang);
        auto difference = per_lane(gang, value_t<decltype(order.shift)>{0});
        const auto first_key = ordered(keys[0], order);
        for (auto first : range(part * part_length, min((part + 1) * part_length, keys.size()), length)) {
            const auto count = cast<int>(min(keys.size() - first, length));
            auto digits = per_lane(gang, lane_words{});
            load_tile<Lanes>(gang, keys, first, striped_slot<Lanes>, [&](auto lane, int k, auto key) {
                digits[lane].at[k] = digit_of(key, order);
                difference[lane] |= ordered(key, order) ^ first_key;
            });
            for_each_digit(gang,
                           [&](auto digit) { before_tile[first / (length / digit_values) + digit] = own[digit]; });
            gang.each([&](auto lane) {
                for (int k = 0; k < keys_per_lane; ++k)
                    when(striped_slot<Lanes>(lane, k) < count, [&] { atomic_add(own[digits[lane].at[k]], 1U); });
            });
        }
        for_each_digit(gang, [&](auto digit) { counts[digit * (counts.size() / digit_values) + part] = own[digit]; });
        when(order.shift == 0U, [&] {
            auto in_gang = shared<std::uint32_t, 2>(gang);
            gang.each([&](auto lane) { note_difference(in_gang, difference[lane]); });
            gang.each([&](auto lane) { when(lane < 2, [&] { atomic_or(differing[lane], in_gang[lane]); }); });
        });
    }
};

/// `cells` has a word for each digit of each team. The high half of each of `places` names a key's cell, and its low
/// half gains the number of earlier keys with that cell. A cell ends with the count of its keys in its high half.
void rank_in_teams(const auto& gang, auto& cells, auto& places) {
    const auto bit_of = [](const auto& lane) { return 1U << (cast<int>(lane) & (team_lanes - 1)); };
    // The low half of a cell is the mask of the lanes that have it in this round. The last of them clears it in the
    // next.
    auto to_clear = per_lane(gang, 0U);
    for (int k = 0; k < keys_per_lane; ++k) {
        gang.each([&](auto lane) {
            if (k > 0)
                when(to_clear[lane] != 0U,
                     [&] { atomic_add(cells[places[lane].at[k - 1] >> 16], 0U - to_clear[lane]); });
            atomic_add(cells[places[lane].at[k] >> 16], bit_of(lane) + 0x10000U);
        });
        gang.each([&](auto lane) {
            const auto cell = cells[places[lane].at[k] >> 16];
            const auto from_here = count_bits(cell & (0x10000U - bit_of(lane)));
            places[lane].at[k] += (cell >> 16) - from_here;
            to_clear[lane] = select(from_here == 1U, cell & 0xffffU, 0U);
        });
    }
}

/// Sets each cell to the slot of its first key in the sorted tile. `shifts` gets what takes a digit's slots to their
/// places in the output, which begin at `first_place`.
template <int Teams>
void place_digits(const auto& gang, auto& cells, const auto& first_place, auto& shifts) {
    constexpr std::int64_t side = 16;
    auto starts = shared<std::uint32_t, digit_values + 2 * side>(gang);
    constexpr std::int64_t row_totals = digit_values + side;
    const auto padded = [](const auto& digit) { return digit + (digit >> 4); }; // This avoids bank conflicts.
    for_each_digit(gang, [&](auto digit) {
        auto total = local(digit, 0U);
        for (int team = 0; team < Teams; ++team) total += cells[digit + team * digit_values] >> 16;
        starts[padded(digit)] = total;
    });
    gang.each([&](auto row) {
        when(row < side, [&] {
            auto sum = local(row, 0U);
            for (int k = 0; k < side; ++k) sum += std::exchange(starts[row * (side + 1) + k], sum);
            starts[row_totals + row] = sum;
        });
    });
    for_each_digit(gang, [&](auto digit) {
        auto slot = starts[padded(digit)];
        for (int row = 0; row < side - 1; ++row) slot += select(digit >> 4 > row, starts[row_totals + row], 0U);
        shifts[digit] = first_place[digit] - slot;
        for (int team = 0; team < Teams; ++team) slot += std::exchange(cells[digit + team * digit_values], slot) >> 16;
    });
}

/// Moves one tile of the keys, and of the values if there are any, to their places. Wide keys leave the digit that
/// starts at `next_shift` in `next_digits`, unless that is empty, so that the next count reads an eighth of the bytes.
template <int Lanes, bool HasValues>
struct scatter_in_gang {
    static constexpr bool is_unvectorised = true;

    void operator()(auto gang, auto tile, auto tiles_per_part, auto order, auto starts, auto before_tile, auto keys,
                    auto values, auto sorted_keys, auto sorted_values, auto next_shift, auto next_digits) const {
        using word = value_t<decltype(keys)>;
        constexpr bool is_wide = sizeof(word) == 8;
        constexpr bool has_value_in_high_word = HasValues && !is_wide;
        constexpr std::int64_t length = std::int64_t{Lanes} * keys_per_lane;
        const auto first = tile * length;
        const auto count = cast<int>(min(keys.size() - first, length));
        const auto part = cast<std::uint32_t>(tile) / cast<std::uint32_t>(tiles_per_part);
        const auto for_each_key = [&](const auto& body) {
            gang.each([&](auto lane) {
                for (int k = 0; k < keys_per_lane; ++k) body(lane, k);
            });
        };

        auto first_place = per_lane(gang, 0U);
        for_each_digit(gang, [&](auto digit) {
            first_place[digit] =
                starts[digit * (starts.size() / digit_values) + part] + before_tile[tile * digit_values + digit];
        });
        auto low = per_lane(gang, lane_words{});
        auto high = per_lane(gang, lane_words{});
        const auto key_of = [&](const auto& low_word, const auto& high_word) {
            return cast<word>(cast<std::uint64_t>(high_word) << 32 | low_word);
        };
        load_tile<Lanes>(gang, keys, first, slot_in_team, [&](auto lane, int k, auto key) {
            low[lane].at[k] = cast<std::uint32_t>(key);
            if constexpr (is_wide) high[lane].at[k] = cast<std::uint32_t>(key >> 32);
        });
        if constexpr (has_value_in_high_word)
            load_tile<Lanes>(gang, values, first, slot_in_team,
                             [&](auto lane, int k, auto value) { high[lane].at[k] = value; });

        auto cells = shared<std::uint32_t, length>(gang);
        auto shifts = shared<std::uint32_t, digit_values>(gang);
        auto places = per_lane(gang, lane_words{});
        for_each_key([&](auto lane, int k) {
            // What lies past the last key has the last digit, and so stays at the end.
            const auto digit =
                select(slot_in_team(lane, k) < count, digit_of(key_of(low[lane].at[k], high[lane].at[k]), order),
                       std::uint32_t{digit_values - 1});
            places[lane].at[k] = (cast<std::uint32_t>(lane & -team_lanes) * std::uint32_t{keys_per_lane} + digit) << 16;
        });
        rank_in_teams(gang, cells, places);
        place_digits<Lanes / team_lanes>(gang, cells, first_place, shifts);
        for_each_key([&](auto lane, int k) {
            places[lane].at[k] = cells[places[lane].at[k] >> 16] + (places[lane].at[k] & 0xffffU);
        });

        // The tile passes through the cells, a word of each key at a time.
        const auto send = [&](auto& words) {
            for_each_key([&](auto lane, int k) { cells[places[lane].at[k]] = words[lane].at[k]; });
        };
        const auto sent = [&](const auto& lane, int k) { return cells[striped_slot<Lanes>(lane, k)]; };
        if constexpr (is_wide || HasValues) {
            send(high);
            for_each_key([&](auto lane, int k) { high[lane].at[k] = sent(lane, k); });
        }
        send(low);
        if constexpr (HasValues && is_wide) // They arrive while the keys leave.
            load_tile<Lanes>(gang, values, first, slot_in_team,
                             [&](auto lane, int k, auto value) { low[lane].at[k] = value; });
        for_each_key([&](auto lane, int k) {
            const auto key = key_of(sent(lane, k), high[lane].at[k]);
            const auto place = shifts[digit_of(key, order)] + cast<std::uint32_t>(striped_slot<Lanes>(lane, k));
            when(striped_slot<Lanes>(lane, k) < count, [&] {
                sorted_keys[place] = key;
                if constexpr (has_value_in_high_word) sorted_values[place] = high[lane].at[k];
                if constexpr (is_wide)
                    when(next_digits.size() > 0,
                         [&] { next_digits[place] = cast<std::uint8_t>(ordered(key, order) >> next_shift); });
            });
            high[lane].at[k] = place;
        });
        if constexpr (HasValues && is_wide) {
            send(low);
            for_each_key([&](auto lane, int k) {
                when(striped_slot<Lanes>(lane, k) < count, [&] { sorted_values[high[lane].at[k]] = sent(lane, k); });
            });
        }
    }
};

} // namespace orime::detail

// A stable radix sort, from the lowest digit up. Each pass counts the digits in each part of the keys, scans the
// counts, and moves the keys. Digits in which no two keys differ are skipped.
#include "algorithms/limits.hpp"
#include "algorithms/radix_gangs.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/local_array.hpp>
#include <orime/sort.hpp>

#include <limits>

namespace orime::detail {
namespace {

constexpr auto count_digits_in_run = [](auto part, auto part_length, auto order, auto keys, auto counts,
                                        auto differing) {
    auto own = local_array<std::uint32_t, digit_values>(part);
    auto difference = local(part, value_t<decltype(keys)>{0});
    const auto first_key = ordered(keys[0], order);
    for (auto k : range(part * part_length, min((part + 1) * part_length, keys.size()))) {
        own[digit_of(keys[k], order)] += 1U;
        difference |= ordered(keys[k], order) ^ first_key;
    }
    note_difference(differing, difference);
    for (auto digit : range(local(part, 0), digit_values))
        counts[digit * (counts.size() / digit_values) + part] = own[digit];
};

constexpr auto scatter_run = [](auto part, auto part_length, auto order, auto starts, auto keys, auto values,
                                auto sorted_keys, auto sorted_values) {
    auto next = local_array<std::uint32_t, digit_values>(part);
    for (auto digit : range(local(part, 0), digit_values))
        next[digit] = starts[digit * (starts.size() / digit_values) + part];
    for (auto k : range(part * part_length, min((part + 1) * part_length, keys.size()))) {
        const auto key = keys[k];
        const auto place = next[digit_of(key, order)]++;
        sorted_keys[place] = key;
        when(values.size() > 0, [&] { sorted_values[place] = values[k]; });
    }
};

constexpr key_order<std::uint32_t> bytes_as_they_are{0, 0, UINT32_MAX, 0};

constexpr int few_lanes = 256;
constexpr int many_lanes = 512;

/// A larger tile writes longer runs of each digit, but not every GPU allows it, and a few keys would leave most of one
/// idle.
int lanes_for(const device& target, std::int64_t count, sort_method method) {
    if (method == sort_method::in_runs || (method == sort_method::by_device && target.kind() != device_kind::gpu))
        return 0;
    const device_properties limits = target.properties();
    constexpr std::int64_t tile = std::int64_t{many_lanes} * keys_per_lane;
    const bool fits = limits.max_gang_lanes >= many_lanes && limits.max_shared_bytes >= 5 * tile;
    return fits && count >= limits.compute_units * tile ? many_lanes : few_lanes;
}

template <class Word>
struct sorted_rows {
    raw_row<Word> keys;
    raw_row<std::uint32_t> values; ///< It is empty if there are none.
};

template <class Word>
class radix_sorter {
public:
    radix_sorter(const site& where, key_order<Word> order, std::int64_t count, sort_method method)
        : where_(where), order_(order), count_(count), lanes_(lanes_for(device_at(where), count, method)),
          part_length_(choose_part_length()), parts_((count + part_length_ - 1) / part_length_),
          tiles_(lanes_ > 0 ? (count + tile_length() - 1) / tile_length() : 0), starts_(parts_ * digit_values),
          before_tile_(tiles_ * digit_values), next_digits_(lanes_ > 0 && sizeof(Word) == 8 ? count : 0) {
        access::storage_of(next_digits_)->is_scratch = true;
    }

    void sort(const sorted_rows<Word>& given) {
        spare first(given);
        sorted_rows<Word> from = given;
        sorted_rows<Word> to = first.rows();
        // The user's memory may be copied in and out for each loop, so a GPU reads it once and writes it once.
        std::optional<spare> second;
        if (lanes_ > 0 && (!given.keys.data.owner || (given.values.size() > 0 && !given.values.data.owner)))
            copy(given, from = second.emplace(given).rows());

        bool is_elsewhere = false;
        count_digits(from.keys); // This also finds the bits in which the keys differ.
        const std::span<const std::uint32_t> words = differing_.read();
        const std::uint64_t differing = std::uint64_t{words[1]} << 32 | words[0];
        const auto digit_from = [&](Word shift) {
            while (shift < key_bits && (differing >> shift) % digit_values == 0) shift += digit_bits;
            return shift;
        };
        order_.shift = digit_from(0);
        if (order_.shift > 0 && order_.shift < key_bits) count_digits(from.keys);
        while (order_.shift < key_bits) {
            const Word next_shift = digit_from(order_.shift + digit_bits);
            loop_at(where_, starts_.size(), "sort_scan")
                .with(std::as_const(starts_))
                .exclusive_scan(starts_, element_of_row{});
            scatter(from, to, next_shift);
            std::swap(from, to);
            is_elsewhere = !is_elsewhere;
            order_.shift = next_shift;
            if (next_shift < key_bits) count_after_scatter(from.keys);
        }
        if (is_elsewhere || second) copy(from, given);
    }

private:
    static constexpr Word key_bits = sizeof(Word) * CHAR_BIT;

    struct spare {
        explicit spare(const sorted_rows<Word>& like) : keys(like.keys.size()), values(like.values.size()) {
            access::storage_of(keys)->is_scratch = access::storage_of(values)->is_scratch = true;
        }
        sorted_rows<Word> rows() { return {raw_row_of<Word>(keys), raw_row_of<std::uint32_t>(values)}; }

        array<Word> keys;
        array<std::uint32_t> values;
    };

    [[nodiscard]] std::int64_t tile_length() const { return std::int64_t{lanes_} * keys_per_lane; }

    /// Longer parts have fewer counts to scan, but there must be enough to fill the device several times.
    [[nodiscard]] std::int64_t choose_part_length() const {
        const std::int64_t units = device_at(where_).properties().compute_units;
        if (lanes_ > 0) return tile_length() * std::clamp<std::int64_t>(count_ / tile_length() / (16 * units), 1, 8);
        return std::max<std::int64_t>(16 * digit_values, (count_ - 1) / (4 * units) + 1);
    }

    template <class Order, class Key>
    void count_in_gangs(const Order& order, const raw_row<Key>& keys) {
        const auto gangs = loop_at(where_, parts_, "sort_count")
                               .with(part_length_, order, keys, starts_, differing_, before_tile_)
                               .gangs(lanes_);
        lanes_ == few_lanes ? gangs.run(count_digits_in_gang<few_lanes>{})
                            : gangs.run(count_digits_in_gang<many_lanes>{});
    }

    void count_digits(const raw_row<Word>& keys) {
        if (lanes_ > 0) return count_in_gangs(order_, keys);
        loop_at(where_, parts_, "sort_count")
            .with(part_length_, order_, keys, starts_, differing_)
            .vector_length(1)
            .run(unvectorised(count_digits_in_run));
    }

    void count_after_scatter(const raw_row<Word>& keys) {
        if constexpr (sizeof(Word) == 8)
            if (lanes_ > 0) return count_in_gangs(bytes_as_they_are, raw_row_of<std::uint8_t>(next_digits_));
        count_digits(keys);
    }

    void scatter(const sorted_rows<Word>& from, const sorted_rows<Word>& to, Word next_shift) {
        if (lanes_ == 0)
            return loop_at(where_, parts_, "sort_scatter")
                .vector_length(1)
                .with(part_length_, order_, starts_, from.keys, from.values, to.keys, to.values)
                .run(unvectorised(scatter_run));
        raw_row<std::uint8_t> digits = raw_row_of<std::uint8_t>(next_digits_);
        if (next_shift == key_bits) digits.count = 0;
        const auto tiles = loop_at(where_, tiles_, "sort_scatter")
                               .gangs(lanes_)
                               .with(part_length_ / tile_length(), order_, starts_, before_tile_, from.keys,
                                     from.values, to.keys, to.values, next_shift, digits);
        const bool has_values = from.values.size() > 0;
        if (lanes_ == few_lanes)
            has_values ? tiles.run(scatter_in_gang<few_lanes, true>{}) : tiles.run(scatter_in_gang<few_lanes, false>{});
        else
            has_values ? tiles.run(scatter_in_gang<many_lanes, true>{})
                       : tiles.run(scatter_in_gang<many_lanes, false>{});
    }

    void copy(const sorted_rows<Word>& from, const sorted_rows<Word>& to) const {
        loop_at(where_, count_, "sort_copy").with(from.keys, to.keys).run(copy_item{});
        loop_at(where_, from.values.size(), "sort_copy").with(from.values, to.values).run(copy_item{});
    }

    const site& where_;
    key_order<Word> order_;
    std::int64_t count_;
    int lanes_; ///< It is 0 if threads sort runs.
    std::int64_t part_length_;
    std::int64_t parts_;
    std::int64_t tiles_;
    array<std::uint32_t> starts_; ///< It has a row for each digit, and a column for each part.
    array<std::uint32_t> before_tile_;
    array<std::uint8_t> next_digits_;
    array<std::uint32_t> differing_{2};
};

template <class Real>
void sort_words(const site& where, number_type type, const raw_row<void>& keys, const raw_row<std::uint32_t>& values,
                sort_method method) {
    using word = unsigned_like<Real>;
    constexpr auto sign = std::bit_cast<word>(Real{-0.0});
    constexpr auto infinity = std::bit_cast<word>(std::numeric_limits<Real>::infinity());
    const key_order<word> order = type == type_of<Real>
                                      ? key_order<word>{sign, infinity, 2 * infinity + 1, 0}
                                      : key_order<word>{0, type == type_of<word> ? 0 : sign, ~word{0}, 0};
    radix_sorter<word>(where, order, keys.size(), method).sort({keys.as<word>(), values});
}

} // namespace

void radix_sort(const site& where, number_type type, const raw_row<void>& keys, const raw_row<std::uint32_t>* values,
                sort_method method) {
    require_fewer_than_two_to_the(32, "sort", "keys", keys.size());
    if (keys.size() < 2) return;
    const bool is_narrow = type == number_type::i32 || type == number_type::u32 || type == number_type::f32;
    (is_narrow ? sort_words<float>
               : sort_words<double>)(where, type, keys, values == nullptr ? raw_row<std::uint32_t>{} : *values, method);
}

array<std::uint32_t> sort_with_order(const site& where, number_type type, const raw_row<void>& keys) {
    require_fewer_than_two_to_the(32, "sort", "keys", keys.size());
    array<std::uint32_t> order(keys.size());
    loop_at(where, order.size(), "sort_order").with(order).run(unvectorised([](auto i, auto order) {
        order[i] = cast<std::uint32_t>(i);
    }));
    const raw_row<std::uint32_t> positions = raw_row_of<std::uint32_t>(order);
    radix_sort(where, type, keys, &positions);
    return order;
}

} // namespace orime::detail

// Sliced ELLPACK for a GPU: one lane sums each row. sell_gpu_layout.hpp has the layout.
//
// A packet's word holds the column of its one entry, or two 16-bit distances from the diagonal, or the first of three
// consecutive columns. That makes 12, 10 or 9.3 bytes for an entry in double, or 8.5 if a node's rows share words.
#include "solvers/sparse/product.hpp"
#include "solvers/sparse/rows.hpp"
#include "solvers/sparse/sell_gpu_layout.hpp"

#include <array>

namespace orime::detail {
namespace {

template <int Entries>
auto column_in(auto word, int entry, auto row) {
    if constexpr (Entries == 2)
        return row + (entry == 0 ? cast<int>(cast<std::int16_t>(word)) : word >> 16);
    else
        return cast<std::int64_t>(word) + entry;
}

/// Where a row's first word lies. The next ones follow at intervals of `slots`.
auto first_word(auto row, auto rank, auto slice, auto slots) {
    const auto node = cast<int>(row) / 3 - cast<int>(row & -slice_height) / 3;
    return slice / slice_height * slots + select(slots == slice_height, rank, node);
}

/// Loads come in batches, and each batch fetches the words of the next, so that their latencies overlap.
/// Beyond its last packet, a row adds zeros.
template <int Entries, std::size_t... Packet>
auto row_sum(auto i, auto packets_and_rank, auto slice_start, auto word_slots, auto word, auto value, auto x,
             std::index_sequence<Packet...>) {
    using type = value_t<decltype(x)>;
    constexpr int batch = sizeof...(Packet);
    constexpr int shift = std::countr_zero(unsigned{slice_height});
    const auto packets = cast<int>(packets_and_rank[i]) >> shift;
    const auto rank = cast<int>(packets_and_rank[i]) & (slice_height - 1);
    const auto slice = slice_start[i >> shift];
    const auto slots = select(Entries == 3, word_slots, slice_height); // A constant saves registers.
    const auto first = first_word(i, rank, slice, slots);
    const auto word_of = [&](auto k) { return select(k < packets, [&] { return word[first + k * slots]; }, 0); };
    const auto value_of = [&](auto k, int entry) {
        return select(
            k < packets,
            [&] { return value[slice * Entries + rank + k * (Entries * slice_height) + entry * slice_height]; },
            type{0});
    };
    const auto values_of = [&](auto k) {
        if constexpr (Entries == 1) return std::array{value_of(k, 0)};
        if constexpr (Entries == 2) return std::array{value_of(k, 0), value_of(k, 1)};
        if constexpr (Entries == 3) return std::array{value_of(k, 0), value_of(k, 1), value_of(k, 2)};
    };

    auto sum = local(i, type{0});
    std::array coming{word_of(local(i, int{Packet}))...};
    auto done = local(i, 0);
    repeat_while([&] { return done < packets; },
                 [&] {
                     const std::array words = coming;
                     const std::array values{values_of(done + int{Packet})...};
                     done += batch;
                     ((coming[Packet] = word_of(done + int{Packet})), ...);
                     for (std::size_t k = 0; k < words.size(); ++k)
                         for (int entry = 0; entry < Entries; ++entry)
                             sum +=
                                 values[k][static_cast<std::size_t>(entry)] * x[column_in<Entries>(words[k], entry, i)];
                 });
    return sum;
}

constexpr auto fill_slice_row = [](auto i, auto start, auto column, auto csr_value, auto entries, auto packets_and_rank,
                                   auto slice_start, auto slots, auto word, auto value) {
    const auto rank = packets_and_rank[i] % slice_height;
    const auto slice = slice_start[i / slice_height];
    const auto owns_words = (slots == slice_height) | (i % 3 == 0) | (i % slice_height == 0);
    const auto words = first_word(i, rank, slice, slots);
    for (auto packet : range(0, packets_and_rank[i] / slice_height)) {
        const auto first = start[i] + packet * entries;
        const auto last = min(first + entries, start[i + 1]) - 1;
        const auto pair = (column[last] - i) * 65536 + ((column[first] - i) & 65535);
        when(owns_words, [&] { word[words + packet * slots] = cast<int>(select(entries == 2, pair, column[first])); });
        for (auto k : range(first, last + 1))
            value[slice * entries + rank + (k - start[i]) * slice_height] = csr_value[k];
    }
};

template <real T, int Entries, std::size_t Batch>
class sell_gpu_matrix : public stored_matrix<T> {
public:
    sell_gpu_matrix(const sparse_pattern& pattern, sell_gpu_layout layout)
        : rows_{pattern.target, pattern.rows()}, layout_(std::move(layout)),
          word_(layout_.padded_packets / slice_height * layout_.word_slots), value_(layout_.padded_packets * Entries) {}

    void fill(const checked_csr<T>& matrix) override {
        matrix.each_row("slice")
            .with(Entries, layout_.packets_and_rank, layout_.slice_start, layout_.word_slots, word_, value_)
            .run(unvectorised(fill_slice_row));
    }

    bool multiply(const array<T>& x, array<T>& y, scalar<T>& x_dot_y) override {
        x_dot_y = rows_
                      .with("sliced_product", layout_.packets_and_rank, layout_.slice_start, layout_.word_slots, word_,
                            value_, x, y)
                      .sum(unvectorised([](auto i, auto packets_and_rank, auto slice_start, auto slots, auto word,
                                           auto value, auto x, auto y) {
                          const auto sum = row_sum<Entries>(i, packets_and_rank, slice_start, slots, word, value, x,
                                                            std::make_index_sequence<Batch>{});
                          y[i] = sum;
                          return x[i] * sum;
                      }));
        return true;
    }

private:
    device_rows rows_;
    sell_gpu_layout layout_;
    array<std::int32_t> word_;
    array<T> value_;
};

template <real T, int Entries, std::size_t Batch>
stored_pointer<T> in_packets_of(const sparse_pattern& pattern) {
    constexpr std::int64_t most_growth = 4;
    constexpr std::int64_t free_entries = std::int64_t{1} << 22;
    sell_gpu_layout layout(pattern, Entries);
    if (layout.padded_packets * Entries > most_growth * pattern.entries() + free_entries) return nullptr;
    return std::make_shared<sell_gpu_matrix<T, Entries, Batch>>(pattern, std::move(layout));
}

} // namespace

// A batch fills the 64 registers that a lane has on a busy GPU.
template <real T>
stored_pointer<T> lay_out_sell_gpu(const sparse_pattern& pattern, int packet_entries) {
    if constexpr (number<T>) {
        if (packet_entries == 3) return in_packets_of<T, 3, 3>(pattern);
        return packet_entries == 2 ? in_packets_of<T, 2, 4>(pattern) : in_packets_of<T, 1, 8>(pattern);
    } else {
        return in_packets_of<T, 1, 2>(pattern); // Its arithmetic hides the latency, and is slow to compile.
    }
}

template stored_pointer<float> lay_out_sell_gpu<float>(const sparse_pattern&, int);
template stored_pointer<double> lay_out_sell_gpu<double>(const sparse_pattern&, int);
template stored_pointer<double_float> lay_out_sell_gpu<double_float>(const sparse_pattern&, int);

} // namespace orime::detail

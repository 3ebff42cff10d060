// Writes a scan's kernels. The native scan adds in the same order on the CPU.
#include "core/lowering/scan_shape.hpp"
#include "core/lowering/writer.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

namespace orime::detail {
namespace {

template <number T>
class scan_writer {
    using value = kernel_value<T>;
    using word = kernel_value<std::uint64_t>;
    static constexpr std::int64_t lanes = scan_shape::lanes;
    static constexpr std::int64_t row = scan_shape::row;
    static constexpr std::int64_t run = scan_shape::run(sizeof(T));
    static constexpr std::int64_t tile_length = scan_shape::tile(sizeof(T));

    // A tile publishes its sum in 64-bit words that each hold 32 bits of it and a status flag, so no fence is needed.
    static constexpr std::int64_t words = sizeof(T) / 4;
    static constexpr std::uint64_t aggregate_ready = 1;
    static constexpr std::uint64_t prefix_ready = 2;

public:
    scan_writer(kernel_writer& writer, const kernel_key& key)
        : writer_(writer), chained_(key.what == kernel_key::phase::scan_chained), is_inclusive_(key.is_inclusive),
          takes_tickets_(key.takes_tickets), arguments_(writer.loop_arguments()),
          out_(arguments_[key.kernels.front()->scan_output()]),
          sums_(writer.array(scratch_arg(*key.kernels.front()), {.kind = parameter_kind::array,
                                                                 .type = chained_ ? number_type::u64 : type_of<T>,
                                                                 .coherent = chained_,
                                                                 .name = "tile_sums"})),
          tile_(writer.shared_array(type_of<T>, tile_length)),
          // One element of padding after each row avoids bank conflicts.
          lane_sums_(writer.shared_array(type_of<T>, lanes + row)), row_sums_(writer.shared_array(type_of<T>, row)),
          lane_(builtin(opcode::lane)), items_(writer.header_field(header::items)),
          tiles_(max(1, (items_ + (tile_length - 1)) / tile_length)) {}

    void write(kernel_key::phase what) {
        if (what == kernel_key::phase::scan_sums) return write_sums();
        const index_value tile = takes_tickets_ ? take_ticket() : builtin(opcode::group);
        if (what == kernel_key::phase::scan_offsets)
            return for_each_item(tile, [&](const index_value&, const index_value& position) {
                set(out_, position, get(sums_, tile) + get(out_, position));
            });
        write_tile(tile);
    }

private:
    static value get(int array, const index_value& index) { return value(defined_by{load(array, index)}); }
    static void set(int array, const index_value& index, const value& next) { store(array, index, next.id()); }
    static void barrier() { synchronise(opcode::barrier); }

    /// A tile waits for all those before it, so they must belong to groups that have started.
    index_value take_ticket() {
        const int ticket = writer_.shared_array(number_type::u64, 1);
        when(lane_ == 0,
             [&] { store(ticket, 0, atomic(atomic_kind::add, sums_, tiles_ * words, id_as<std::uint64_t>(1))); });
        barrier();
        return cast<std::int64_t>(word(defined_by{load(ticket, 0)}));
    }

    /// Calls f(index in the tile, position) for this lane's items. A full tile needs no bounds test between its loads.
    template <class Function>
    void for_each_item(const index_value& tile, const Function& f) const {
        const index_value first = tile * tile_length;
        const index_value count = items_ - first;
        when(
            count >= tile_length,
            [&] { unrolled(run, [&](const index_value& k) { f(k * lanes + lane_, first + lane_ + k * lanes); }); },
            [&] {
                for (const auto k : range(lane_, count, lanes)) f(k, first + k);
            });
    }

    void write_tile(const index_value& tile) {
        when(items_ - tile * tile_length < tile_length, [&] {
            for (const auto k : range(lane_, tile_length, lanes)) set(tile_, k, T{0});
        });
        for_each_item(tile, [&](const index_value& k, const index_value& position) {
            store(tile_, k, writer_.run_item(position, arguments_).front());
        });
        barrier();
        value total = T{0};
        const value before_lane = sum_lanes(total);
        value before_tile = T{0};
        if (chained_)
            before_tile = look_back(tile, total);
        else
            when(lane_ == 0, [&] { set(sums_, tile, total); });

        value sum = T{0};
        unrolled(run, [&](const index_value& k) {
            const value item = get(tile_, lane_ * run + k);
            if (is_inclusive_) sum += item;
            set(tile_, lane_ * run + k, chained_ ? before_tile + (before_lane + sum) : before_lane + sum);
            if (!is_inclusive_) sum += item;
        });
        barrier();
        for_each_item(tile,
                      [&](const index_value& k, const index_value& position) { set(out_, position, get(tile_, k)); });
    }

    /// Returns the sum of the runs before this lane's, and adds the sum of all runs to `total`.
    value sum_lanes(value& total) const {
        value own = T{0};
        unrolled(run, [&](const index_value& k) { own += get(tile_, lane_ * run + k); });
        const index_value own_row = lane_ >> std::countr_zero(std::uint64_t{row});
        set(lane_sums_, lane_ + own_row, own);
        barrier();
        when(lane_ < row, [&] { set(row_sums_, lane_, scan_in_place(lane_sums_, lane_ * (row + 1), row, T{0})); });
        barrier();
        value before_row = T{0};
        unrolled(row, [&](const index_value& k) {
            before_row = select(k == own_row, total, before_row);
            total += get(row_sums_, k);
        });
        return before_row + get(lane_sums_, lane_ + own_row);
    }

    static value scan_in_place(int array, const index_value& first, std::int64_t count, value sum) {
        unrolled(count, [&](const index_value& k) {
            const value item = get(array, first + k);
            set(array, first + k, sum);
            sum += item;
        });
        return sum;
    }

    void publish(const index_value& tile, const value& sum, std::uint64_t state) const {
        const word bits = bit_cast<std::conditional_t<words == 1, std::uint32_t, std::uint64_t>>(sum);
        for (std::int64_t k = 0; k < words; ++k)
            store(sums_, tile * words + k, ((bits >> (32 * k) & UINT32_MAX) | state << 32).id());
    }

    /// Spins until the tile has published a sum, and returns its status flag.
    word wait_for_tile(const index_value& tile, value& sum) const {
        word low = 0U;
        word high = 0U;
        repeat_while([&] { return ((low >> 32) == 0U) | ((low >> 32) != (high >> 32)); },
                     [&] {
                         low = word(defined_by{load(sums_, tile * words)});
                         high = words == 1 ? low : word(defined_by{load(sums_, tile * words + 1)});
                     });
        if constexpr (words == 1)
            sum = bit_cast<T>(cast<std::uint32_t>(low));
        else
            sum = bit_cast<T>(high << 32 | (low & UINT32_MAX));
        return low >> 32;
    }

    // This is decoupled look-back (Merrill and Garland, 2016) in a fixed order. It starts from the nearest tile with an
    // inclusive prefix and adds the later aggregates from left to right, so the bits do not depend on which tile that
    // was.
    value look_back(const index_value& tile, const value& total) {
        const int window = writer_.shared_array(type_of<T>, lanes);
        const int nearest = writer_.shared_array(number_type::u32, 1);
        const int answer = writer_.shared_array(type_of<T>, 1);
        when(lane_ == 0, [&] {
            publish(tile, total, aggregate_ready);
            store(nearest, 0, id_as<std::uint32_t>(lanes));
        });
        index_value distance = lanes;
        repeat_while([&] { return distance == lanes; },
                     [&] {
                         barrier();
                         value sum = T{0};
                         word state = prefix_ready;
                         when(lane_ < tile, [&] { state = wait_for_tile(tile - 1 - lane_, sum); });
                         set(window, lane_, sum);
                         when(state == prefix_ready,
                              [&] { atomic(atomic_kind::min, nearest, 0, id_as<std::uint32_t>(lane_)); });
                         barrier();
                         distance = kernel_value<std::uint32_t>(defined_by{load(nearest, 0)});
                     });
        when(lane_ == 0, [&] {
            value sum = get(window, distance);
            for (const auto k : range(0, distance)) sum += get(window, distance - 1 - k);
            publish(tile, sum + total, prefix_ready);
            set(answer, 0, sum);
            when(tile == tiles_ - 1, [&] { writer_.finish_scalars({(sum + total).id()}); });
        });
        barrier();
        return get(answer, 0);
    }

    /// Turns the tiles' sums into exclusive prefix sums, in one group. One lane adds, and all load and store.
    void write_sums() {
        value sum = T{0};
        for (const auto first : range(0, tiles_, lanes)) {
            const kernel_value<bool> exists = first + lane_ < tiles_;
            set(tile_, lane_, select(exists, get(sums_, select(exists, first + lane_, first)), T{0}));
            barrier();
            when(lane_ == 0, [&] { sum = scan_in_place(tile_, 0, lanes, sum); });
            barrier();
            when(exists, [&] { set(sums_, first + lane_, get(tile_, lane_)); });
        }
        when(lane_ == 0, [&] { writer_.finish_scalars({sum.id()}); });
    }

    kernel_writer& writer_;
    bool chained_;
    bool is_inclusive_;
    bool takes_tickets_;
    std::vector<int> arguments_;
    int out_;
    int sums_;
    int tile_;
    int lane_sums_;
    int row_sums_;
    index_value lane_;
    index_value items_;
    index_value tiles_;
};

void write_clear(kernel_writer& writer, const traced_kernel& kernel) {
    const std::size_t bytes = ir::size_of(kernel.scanned_type());
    const int sums = writer.array(scratch_arg(kernel),
                                  {.kind = parameter_kind::array, .type = number_type::u64, .name = "tile_sums"});
    const index_value word = builtin(opcode::group) * group_lanes + builtin(opcode::lane);
    const index_value tile = word / static_cast<std::int64_t>(bytes / 4);
    when((tile <= 1) | ((tile - 1) * scan_shape::tile(bytes) < writer.header_field(header::items)),
         [&] { store(sums, word, id_as<std::uint64_t>(0)); });
}

} // namespace

void write_scan(kernel_writer& writer, const kernel_key& key) {
    const traced_kernel& kernel = *key.kernels.front();
    writer.guarded([&] {
        if (key.what == kernel_key::phase::scan_clear) return write_clear(writer, kernel);
        switch (kernel.scanned_type()) {
        case number_type::i32: return scan_writer<std::int32_t>(writer, key).write(key.what);
        case number_type::u32: return scan_writer<std::uint32_t>(writer, key).write(key.what);
        case number_type::i64: return scan_writer<std::int64_t>(writer, key).write(key.what);
        case number_type::u64: return scan_writer<std::uint64_t>(writer, key).write(key.what);
        case number_type::f32: return scan_writer<float>(writer, key).write(key.what);
        default: return scan_writer<double>(writer, key).write(key.what);
        }
    });
}

} // namespace orime::detail

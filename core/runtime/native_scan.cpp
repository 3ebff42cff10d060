// A scan on the host, in one pass over memory: threads take tiles in order, and hand the sum so far along.
// core/lowering/scan.cpp adds in the same order on a device.
#include "core/lowering/scan_shape.hpp"
#include "core/runtime/native_plan.hpp"
#include "core/runtime/specialise.hpp"

#include <atomic>
#include <thread>

namespace orime::detail {
namespace {

struct chain {
    alignas(64) std::atomic<std::int64_t> tiles_taken = 0;
    alignas(64) std::atomic<std::int64_t> tiles_summed = 0;
    std::uint64_t sum = 0; ///< The bits of the sum of those.
};

// The launch's slots: the kernel's function and the number of its slots, the chain, the output, and the kernel's own.
// The last two of those are the total, and where the function stores the items' values.
constexpr std::size_t own_slots = 3;

void start_chain(const slot* slots, std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
    ::new (slots[1].buffer) chain;
}

/// Integers are unsigned here, so that they wrap around as a GPU's do.
template <class T>
class tile_scan {
public:
    static constexpr std::int64_t length = scan_shape::tile(sizeof(T));

    T* values() { return values_; }

    /// Gives the sum of the first `count` values.
    T sum_up(std::int64_t count) {
        lanes_ = (count + run - 1) / run;
        std::fill(values_ + count, values_ + lanes_ * run, T{0});
        T total = 0;
        for (std::int64_t first = 0; first < lanes_; first += scan_shape::row) {
            T in_row = 0;
            for (std::int64_t lane = first; lane < std::min(first + scan_shape::row, lanes_); ++lane) {
                before_lane_[lane] = total + in_row;
                T sum = 0;
#pragma GCC unroll 32
                for (std::int64_t k = 0; k < run; ++k) sum += std::exchange(values_[lane * run + k], sum);
                in_row += sum;
            }
            total += in_row;
        }
        return total;
    }

    void store(T* __restrict out, std::int64_t count, T before_tile) const {
        for (std::int64_t lane = 0; lane < count / run; ++lane)
            for (std::int64_t k = 0; k < run; ++k)
                out[lane * run + k] = before_tile + (before_lane_[lane] + values_[lane * run + k]);
        for (std::int64_t k = count / run * run; k < count; ++k)
            out[k] = before_tile + (before_lane_[k / run] + values_[k]);
    }

private:
    static constexpr std::int64_t run = scan_shape::run(sizeof(T));

    alignas(64) T values_[static_cast<std::size_t>(length)];
    T before_lane_[scan_shape::lanes];
    std::int64_t lanes_ = 0;
};

template <class T>
void scan_tiles(const slot* slots, std::int64_t /*begin*/, std::int64_t /*end*/) noexcept {
    chain& progress = *static_cast<chain*>(slots[1].buffer);
    tile_scan<T> tile;
    std::vector<slot> own(slots + own_slots, slots + own_slots + slots[0].bits);
    const slot total = own.back();
    own.push_back({tile.values()});
    const auto items = from_bits<std::int64_t>(own[header::items].bits);
    const std::int64_t tiles = scan_shape::tiles(items, sizeof(T));

    for (std::int64_t number = progress.tiles_taken++; number < tiles; number = progress.tiles_taken++) {
        const std::int64_t first = number * tile.length;
        const std::int64_t count = std::min(tile.length, items - first);
        if (count > 0) function_in(slots[0])(own.data(), first, first + count);
        const T own_sum = tile.sum_up(count);

        constexpr int spins = 2000;
        for (int tries = 0; progress.tiles_summed.load(std::memory_order_acquire) != number; ++tries)
            if (tries > spins) std::this_thread::yield(), tries = 0;
        const T before = from_bits<T>(progress.sum);
        progress.sum = to_bits(before + own_sum);
        progress.tiles_summed.store(number + 1, std::memory_order_release);

        if (number == tiles - 1) *address<T>(total) = before + own_sum;
        if (count > 0) tile.store(address<T>(slots[2]) + first, count, before);
    }
}

native_function scan_for(number_type type) {
    if (ir::is_floating(type)) return type == number_type::f32 ? scan_tiles<float> : scan_tiles<double>;
    return ir::size_of(type) == 4 ? scan_tiles<std::uint32_t> : scan_tiles<std::uint64_t>;
}

} // namespace

void plan_native_scan(device_state& device, bound_step& work, bool light, plan& result) {
    const traced_kernel& kernel = *work.kernel;
    const slot out = work.slots[static_cast<std::size_t>(header::size(kernel.rank())) + kernel.scan_output()];
    work.slots.insert(work.slots.begin(), {to_slot(native_for(work), work.slots.size()),
                                           result.scratch.emplace_back(device, sizeof(chain)).at(0), out});
    result.launches.push_back({nullptr, start_chain, 1, work.slots, true});
    result.launches.push_back({nullptr, scan_for(kernel.operands().back().type),
                               light ? 1 : device.properties().compute_units, std::move(work.slots), light});
}

} // namespace orime::detail

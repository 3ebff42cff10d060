// A scan on the host, in one pass over memory: threads take tiles in order, and hand the sum so far along.
// core/lowering/scan.cpp adds in the same order on a device.
#include "core/ir/instruction_set.hpp"
#include "core/lowering/scan_shape.hpp"
#include "core/runtime/native_plan.hpp"
#include "core/runtime/specialise.hpp"

#include <orime/detail/native_forms.hpp>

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
    static constexpr std::int64_t run = scan_shape::run(sizeof(T));
    static constexpr std::int64_t row_length = run * scan_shape::row;
    static constexpr std::int64_t length = scan_shape::tile(sizeof(T));

    T* row_at(std::int64_t first) { return values_ + first; }

    /// Replaces the row's `count` values with the sums before them in the tile, and gives the sum of the row.
    /// Meanwhile it fetches their place in the output.
    ORIME_INLINE T scan_row(std::int64_t first, std::int64_t count, T before_row, const T* out) {
        T* row = row_at(first);
        std::fill(row + count, row + row_length, T{0});
        T in_row = 0;
        for (std::int64_t lane = 0; lane < scan_shape::row; ++lane) {
            __builtin_prefetch(out + lane * run, 1);
            __builtin_prefetch(out + lane * run + run / 2, 1);
            const T before_lane = before_row + in_row;
            T sum = 0;
#pragma GCC unroll 32
            for (std::int64_t k = 0; k < run; ++k) sum += std::exchange(row[lane * run + k], before_lane + sum);
            in_row += sum;
        }
        return in_row;
    }

    ORIME_INLINE void store(T* out, std::int64_t count, T before_tile) const {
        independent_loop<true>(count, [&](std::int64_t k) ORIME_INLINE { out[k] = before_tile + values_[k]; });
    }

private:
    alignas(64) T values_[static_cast<std::size_t>(length)];
};

template <class T>
struct scan_tiles {
    template <bool Vectorise>
    ORIME_INLINE static void run(const slot* slots, std::int64_t /*begin*/, std::int64_t /*end*/) {
        chain& progress = *static_cast<chain*>(slots[1].buffer);
        tile_scan<T> tile;
        std::vector<slot> own(slots + own_slots, slots + own_slots + slots[0].bits);
        const slot total = own.back();
        slot& values = own.emplace_back();
        const auto items = from_bits<std::int64_t>(own[header::items].bits);
        const std::int64_t tiles = scan_shape::tiles(items, sizeof(T));

        for (std::int64_t number = progress.tiles_taken++; number < tiles; number = progress.tiles_taken++) {
            const std::int64_t first = number * tile.length;
            const std::int64_t count = std::min(tile.length, items - first);
            T* out = address<T>(slots[2]) + first;
            T own_sum = 0;
            // Row by row, so that memory fetches the input and the output while the processor adds.
            for (std::int64_t done = 0; done < count; done += tile.row_length) {
                const std::int64_t in_row = std::min(tile.row_length, count - done);
                values.buffer = tile.row_at(done);
                function_in(slots[0])(own.data(), first + done, first + done + in_row);
                own_sum += tile.scan_row(done, in_row, own_sum, out + done);
            }
            const T before = hand_on(progress, number, own_sum);
            if (number == tiles - 1) *address<T>(total) = before + own_sum;
            tile.store(out, count, before);
        }
    }

private:
    /// Gives the sum of the tiles before this one, as soon as that is known.
    static T hand_on(chain& progress, std::int64_t tile, T own_sum) {
        constexpr int spins = 20'000;
        for (int tries = 0; progress.tiles_summed.load(std::memory_order_acquire) != tile; ++tries)
            if (tries > spins) std::this_thread::yield(), tries = 0;
        const T before = from_bits<T>(progress.sum);
        progress.sum = to_bits(before + own_sum);
        progress.tiles_summed.store(tile + 1, std::memory_order_release);
        return before;
    }
};

const native_forms& scan_for(number_type type) {
    if (type == number_type::f32) return compiled<scan_tiles<float>>::forms;
    if (type == number_type::f64) return compiled<scan_tiles<double>>::forms;
    return ir::size_of(type) == 4 ? compiled<scan_tiles<std::uint32_t>>::forms
                                  : compiled<scan_tiles<std::uint64_t>>::forms;
}

} // namespace

void plan_native_scan(device_state& device, bound_step& work, bool light, plan& result) {
    const traced_kernel& kernel = *work.kernel;
    const slot out = work.slots[static_cast<std::size_t>(header::size(kernel.rank())) + kernel.scan_output()];
    work.slots.insert(work.slots.begin(), {to_slot(native_for(work), work.slots.size()),
                                           result.scratch.emplace_back(device, sizeof(chain)).at(0), out});
    result.launches.push_back({nullptr, start_chain, 1, work.slots, true});
    result.launches.push_back({nullptr, widest_form(scan_for(kernel.operands().back().type)),
                               light ? 1 : device.properties().compute_units, std::move(work.slots), light});
}

} // namespace orime::detail

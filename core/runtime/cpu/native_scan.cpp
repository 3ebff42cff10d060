#include "core/runtime/cpu/native_scan.hpp"

#include "core/lowering/scan_shape.hpp"
#include "core/runtime/cpu/four_runs.hpp"
#include "core/support/instruction_set.hpp"
#include "core/support/spin_wait.hpp"

#include <orime/detail/native_variants.hpp>

#include <algorithm>
#include <atomic>

namespace orime::detail {
namespace {

/// A batch is long enough for a processor to prefetch, and short enough to stay in its second-level cache.
constexpr std::int64_t batch_tiles = 8;
constexpr std::size_t batch_bytes = batch_tiles * scan_shape::tile(4) * 4;
static_assert(batch_bytes % 64 == 0 && batch_bytes >= batch_tiles * scan_shape::tile(8) * 8);

std::int64_t count_batches(std::int64_t items, std::size_t number_bytes) {
    return (scan_shape::tiles(items, number_bytes) - 1) / batch_tiles + 1;
}

struct chain {
    alignas(64) std::atomic<std::int64_t> batches_taken = 0;
    alignas(64) std::atomic<std::int64_t> batches_summed = 0;
    std::uint64_t sum = 0; ///< These are the bits of the sum of the first `batches_summed` batches.

    void await(std::int64_t batch) const {
        spin_wait(batches_summed, [batch](std::int64_t now) { return now == batch; });
    }
};

/// Names the array that the kernel probably reads in order, which is worth prefetching.
struct scan_input {
    const void* data = nullptr;
    std::size_t element_bytes = 0;
};

struct scan_job {
    native_function function;
    std::vector<kernel_arg> arguments; ///< These are the kernel's arguments; the last is the total.
    void* scratch;                     ///< It holds the chain, and then one batch for each share.
    kernel_arg output;
    scan_input input;
    bool is_inclusive;
};

/// Prefetches the memory of a later row a little at a time, so that it arrives while this row is added up.
struct lookahead {
    static constexpr std::int64_t rows = 4;

    std::uintptr_t input; ///< These may lie past the end, which a prefetch ignores.
    std::uintptr_t input_bytes;
    std::uintptr_t output;

    /// Prefetches Count items, starting at item k.
    template <class T, std::uintptr_t Count>
    ORIME_INLINE void fetch(std::int64_t k) const {
        constexpr std::uintptr_t lines = (Count * sizeof(T) + 63) / 64;
        for (std::uintptr_t line = 0; line < lines; ++line) {
            const std::uintptr_t item = to_bits(k) + line * Count / lines;
            // NOLINTBEGIN(performance-no-int-to-ptr)
            __builtin_prefetch(reinterpret_cast<const void*>(input + item * input_bytes), 0, 2);
            __builtin_prefetch(reinterpret_cast<const void*>(output + item * sizeof(T)), 1, 2);
            // NOLINTEND(performance-no-int-to-ptr)
        }
    }
};

/// Scans one row of a tile. Integers sum alike in any order; they are unsigned here, to wrap around as a GPU's do.
template <class T>
class row_scan {
public:
    /// Returns the sum of the row.
    ORIME_INLINE T sum_up(T* values, std::int64_t count, T before_row, bool is_inclusive, const lookahead& /*ahead*/) {
        before_row_ = before_row;
        own_bits_ = is_inclusive ? ~T{0} : T{0};
        T sum = 0;
        for (std::int64_t k = 0; k < count; ++k) sum += values[k];
        return sum;
    }

    ORIME_INLINE void store(T* __restrict out, const T* __restrict values, std::int64_t count, T before_tile,
                            const lookahead& ahead) const {
        constexpr std::int64_t piece = 48;
        const T own_bits = own_bits_;
        T sum = before_tile + before_row_;
        for (std::int64_t first = 0; first < count; first += piece) {
            ahead.fetch<T, piece>(first);
            const std::int64_t last = std::min(count, first + piece);
#pragma omp simd reduction(inscan, + : sum)
            for (std::int64_t k = first; k < last; ++k) {
                out[k] = sum + (values[k] & own_bits);
#pragma omp scan exclusive(sum)
                sum += values[k];
            }
        }
    }

private:
    T before_row_;
    T own_bits_; ///< This mask keeps the part of an item that its own sum includes: all of it, or none.
};

template <std::floating_point T>
class row_scan<T> {
public:
    ORIME_INLINE T sum_up(T* values, std::int64_t count, T before_row, bool is_inclusive, const lookahead& ahead) {
        std::fill(values + count, values + run * scan_shape::row, T{0});
        T in_row = 0;
        std::array<T, 4> begun{};
        for (std::int64_t lane = 0; lane < scan_shape::row; ++lane) {
            ahead.fetch<T, run>(lane * run);
            if constexpr (in_vectors > 0)
                if (lane % 4 == 0) begun = scan_four_runs<in_vectors, run>(values + lane * run);
            before_lane_[lane] = before_row + in_row;
            T sum = begun[static_cast<std::size_t>(lane % 4)];
#pragma GCC unroll 32
            for (std::int64_t k = in_vectors; k < run; ++k) sum += std::exchange(values[lane * run + k], sum);
            in_row += sum;
            if (is_inclusive) *std::shift_left(values + lane * run, values + (lane + 1) * run, 1) = sum;
        }
        return in_row;
    }

    ORIME_INLINE void store(T* __restrict out, const T* __restrict values, std::int64_t count, T before_tile,
                            const lookahead& /*ahead*/) const {
        for (std::int64_t lane = 0; lane < count / run; ++lane)
            for (std::int64_t k = 0; k < run; ++k)
                out[lane * run + k] = before_tile + (before_lane_[lane] + values[lane * run + k]);
        for (std::int64_t k = count / run * run; k < count; ++k)
            out[k] = before_tile + (before_lane_[k / run] + values[k]);
    }

private:
    static constexpr std::int64_t run = scan_shape::run(sizeof(T));
    static constexpr std::int64_t in_vectors = std::same_as<T, float> ? run / 4 * 4 : 0; ///< Vectors scan this many.

    T before_lane_[scan_shape::row];
};

template <class T>
struct scan_batches {
    static constexpr std::int64_t tile_rows = scan_shape::lanes / scan_shape::row;
    static constexpr std::int64_t row_length = scan_shape::run(sizeof(T)) * scan_shape::row;
    static constexpr std::int64_t batch_rows = batch_tiles * tile_rows;

    // Each row of one batch is stored just before that row of the next is computed, so reads and writes overlap.
    template <bool Vectorise>
    ORIME_INLINE static void run(const kernel_arg* args, std::int64_t share, std::int64_t /*end*/) {
        // It has a kernel's signature so that it too is compiled for each instruction set.
        const scan_job& job = *address<const scan_job>(*args);
        chain& progress = *static_cast<chain*>(job.scratch);
        T* room = address<T>({job.scratch, sizeof(chain) + static_cast<std::size_t>(share) * batch_bytes});
        std::vector<kernel_arg> own = job.arguments;
        T& total = *address<T>(own.back());
        kernel_arg& kernel_output = own.emplace_back();
        const auto items = from_bits<std::int64_t>(own[header::items].bits);
        const std::int64_t batches = count_batches(items, sizeof(T));
        const auto first_of = [](std::int64_t batch, std::int64_t row) {
            return (batch * batch_rows + row) * row_length;
        };
        const auto count_from = [items](std::int64_t first) { return std::min(row_length, items - first); };

        row_scan<T> rows[batch_rows];
        T before_tile[batch_tiles] = {};
        for (std::int64_t summed = batches, next = progress.batches_taken++; std::min(summed, next) < batches;
             summed = std::exchange(next, progress.batches_taken++)) {
            T in_tile[batch_tiles] = {};
            for (std::int64_t row = 0; row < batch_rows; ++row) {
                T* values = room + row * row_length;
                const std::int64_t later = row + lookahead::rows;
                const lookahead ahead{reinterpret_cast<std::uintptr_t>(job.input.data) +
                                          to_bits(first_of(next, later)) * job.input.element_bytes,
                                      job.input.element_bytes,
                                      reinterpret_cast<std::uintptr_t>(address<T>(job.output)) +
                                          to_bits(first_of(summed, later)) * sizeof(T)};
                if (const std::int64_t first = first_of(summed, row); first < items)
                    rows[row].store(address<T>(job.output) + first, values, count_from(first),
                                    before_tile[row / tile_rows], ahead);
                if (const std::int64_t first = first_of(next, row); first < items) {
                    kernel_output.buffer = values;
                    job.function(own.data(), first, first + count_from(first));
                    in_tile[row / tile_rows] +=
                        rows[row].sum_up(values, count_from(first), in_tile[row / tile_rows], job.is_inclusive, ahead);
                }
            }
            if (next >= batches) return;

            progress.await(next);
            T sum = from_bits<T>(progress.sum);
            for (std::int64_t k = 0; k < batch_tiles; ++k) before_tile[k] = std::exchange(sum, sum + in_tile[k]);
            progress.sum = to_bits(sum);
            store_and_notify(progress.batches_summed, next + 1);
            if (next == batches - 1) total = sum;
        }
    }
};

native_variants scan_for(number_type type) {
    if (type == number_type::f32) return compiled<scan_batches<float>>::vectorised<false>();
    if (type == number_type::f64) return compiled<scan_batches<double>>::vectorised<false>();
    return ir::size_of(type) == 4 ? compiled<scan_batches<std::uint32_t>>::vectorised<false>()
                                  : compiled<scan_batches<std::uint64_t>>::vectorised<false>();
}

/// Guesses that the kernel reads in order the first plain array that has an element for each item.
scan_input likely_input(const bound_loop& work) {
    for (std::size_t k = 0; k < work.kernel->scan_output(); ++k) {
        const ir::parameter& use = work.kernel->operands()[k];
        if (is_used_array(use) && use.element == nullptr &&
            elements_seen(*work.resolved, k) >= work.field(header::items))
            return {address<void>(work.from_operand(k).front()), ir::size_of(use.type)};
    }
    return {};
}

} // namespace

void plan_native_scan(device_state& device, bound_loop& work, native_function function, bool is_serial, plan& result) {
    const number_type type = work.kernel->scanned_type();
    const std::int64_t batches = count_batches(work.field(header::items), ir::size_of(type));
    const std::int64_t shares = is_serial ? 1 : std::min<std::int64_t>(batches, device.properties().compute_units);
    void* scratch =
        result.scratch.emplace_back(device.allocate(sizeof(chain) + to_bits(shares) * batch_bytes)).at(0).buffer;
    scan_job job{function,
                 work.args,
                 scratch,
                 work.from_operand(work.kernel->scan_output()).front(),
                 likely_input(work),
                 work.resolved->spread.is_inclusive};

    const auto start_chain = [scratch](std::int64_t /*begin*/, std::int64_t /*end*/) { ::new (scratch) chain; };
    auto scan = [own = std::move(job), run = choose_variant(scan_for(type))](std::int64_t begin,
                                                                             std::int64_t end) mutable {
        const kernel_arg argument{&own};
        run(&argument, begin, end);
    };
    result.launches.emplace_back(host_launch{start_chain, 1, true});
    result.launches.emplace_back(host_launch{std::move(scan), shares, shares == 1});
}

} // namespace orime::detail

#include "core/layout/host_conversion.hpp"

#include <algorithm>
#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

namespace orime::detail {
namespace {

/// A run of this many elements stays in the first-level cache while each field is copied in turn.
constexpr std::int64_t longest_run = 64;
/// A copy of more than this would not stay in any cache, so its stores need not read their lines first.
constexpr std::int64_t streamed_bytes = std::int64_t{64} << 20;

/// Where one field lies for a run of elements along the last dimension.
class run_of_field {
public:
    run_of_field(const placed_elements& side, element_index index, std::size_t field, std::int64_t count)
        : data_(static_cast<std::byte*>(side.data.buffer) + side.data.bits) {
        if (side.layout.code != nullptr) {
            side.layout.code->offsets(index.data(), side.shape.extents.data(), side.shape.element->size,
                                      side.shape.element->fields[field].place, count, offsets_.data());
            return;
        }
        const std::int64_t first = offset_of(side.layout, side.shape, index, field);
        ++index[static_cast<std::size_t>(side.shape.rank) - 1];
        stride_ = offset_of(side.layout, side.shape, index, field) - first;
        data_ += first;
    }

    [[nodiscard]] bool is_dense(std::size_t size) const { return stride_ == static_cast<std::int64_t>(size); }

    /// Calls `use` with a function from an element of the run to its address.
    template <class Use>
    void visit(const Use& use) const {
        if (stride_ != 0)
            use([data = data_, stride = stride_](std::int64_t k) { return data + k * stride; });
        else
            use([data = data_, offsets = offsets_.data()](std::int64_t k) { return data + offsets[k]; });
    }

private:
    std::byte* data_;
    std::int64_t stride_ = 0;
    std::array<std::int64_t, longest_run> offsets_;
};

template <std::size_t Size, bool Streams>
void copy_number(std::byte* target, const std::byte* source) {
#if defined(__x86_64__)
    std::conditional_t<Size == 8, long long, int> bits = 0;
    if constexpr (Streams) std::memcpy(&bits, source, Size);
    if constexpr (Streams && Size == 8) return _mm_stream_si64(reinterpret_cast<long long*>(target), bits);
    if constexpr (Streams && Size == 4) return _mm_stream_si32(reinterpret_cast<int*>(target), bits);
#endif
    std::memcpy(target, source, Size);
}

template <std::size_t Size, bool Streams = false>
void copy_run(const run_of_field& source, const run_of_field& target, std::int64_t count) {
    source.visit([&](auto from) {
        target.visit([&](auto to) {
            const std::int64_t end = count;
#pragma GCC unroll 8
            for (std::int64_t k = 0; k < end; ++k) copy_number<Size, Streams>(to(k), from(k));
        });
    });
}

/// The first field of a run would otherwise wait for all of its lines. `turn` of `turns` says which share to fetch.
void prefetch(const placed_elements& side, std::int64_t first, std::size_t turn, std::size_t turns) {
    if (side.layout != as_declared || side.section || side.first + first + longest_run > count_elements(side.shape))
        return;
    const std::int64_t element_bytes = side.shape.element->size.declared;
    const std::byte* run =
        static_cast<std::byte*>(side.data.buffer) + side.data.bits + (side.first + first) * element_bytes;
    const std::size_t share = static_cast<std::size_t>(longest_run * element_bytes) / turns;
    for (std::size_t k = turn * share; k < (turn + 1) * share; k += 64) __builtin_prefetch(run + k);
}

/// The index of a side's k-th element, and how many lie in a row from there.
std::pair<element_index, std::int64_t> find_run(const placed_elements& side, std::int64_t k) {
    const box bounds = side.bounds();
    element_index index = index_at({side.shape.element, side.shape.rank, bounds.extents}, side.first + k);
    const auto last = static_cast<std::size_t>(side.shape.rank) - 1;
    const std::int64_t rest = bounds.extents[last] - index[last];
    for (std::size_t d = 0; d <= last; ++d) index[d] += bounds.origin[d];
    return {index, rest};
}

} // namespace

void convert_on_host(const conversion& job, std::int64_t begin, std::int64_t end) noexcept {
    constexpr std::array cached{copy_run<1>, copy_run<2>, copy_run<4>, copy_run<8>};
    constexpr std::array streaming{copy_run<1>, copy_run<2>, copy_run<4, true>, copy_run<8, true>};
    const bool streams = job.count * job.target.shape.element->size.packed > streamed_bytes;
    while (begin < end) {
        const auto [from, source_run] = find_run(job.source, begin);
        const auto [to, target_run] = find_run(job.target, begin);
        const std::int64_t count = std::min({longest_run, end - begin, source_run, target_run});
        for (std::size_t turn = 0; turn < job.fields.size(); ++turn) {
            prefetch(job.source, begin + count, turn, job.fields.size());
            prefetch(job.target, begin + count, turn, job.fields.size());
            const std::size_t field = job.fields[turn];
            const std::size_t size = ir::size_of(job.source.shape.element->fields[field].type);
            const run_of_field target(job.target, to, field, count);
            const auto& copiers = streams && target.is_dense(size) ? streaming : cached;
            copiers[static_cast<std::size_t>(std::countr_zero(size))]({job.source, from, field, count}, target, count);
        }
        begin += count;
    }
#if defined(__x86_64__)
    _mm_sfence(); // Streamed stores are not ordered by the barrier that follows.
#endif
}

} // namespace orime::detail

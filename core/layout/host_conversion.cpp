#include "core/layout/host_conversion.hpp"

#include "core/layout/streaming.hpp"

#include <algorithm>
#include <cstring>

namespace orime::detail {
namespace {

/// A run of this many elements stays in the first-level cache while each field is copied in turn.
constexpr std::int64_t longest_run = 64;
constexpr std::int64_t line_bytes = 64;

/// Where one field lies for a run of elements along the last dimension.
class run_of_field {
public:
    run_of_field(const placed_elements& side, element_index index, std::size_t field, std::int64_t count)
        : data_(static_cast<std::byte*>(side.data.buffer) + side.data.bits) {
        const field_place<std::int64_t> place = side.shape.element->fields[field].place;
        if (const layout_code* code = side.layout.code) {
            const auto block = static_cast<unsigned>(code->block);
            if (side.shape.rank > 1 || !std::has_single_bit(block) || index[0] % block != 0) {
                code->offsets(index.data(), side.shape.extents.data(), side.shape.element->size, place, count,
                              offsets_.data());
                return;
            }
            block_shift_ = std::countr_zero(block);
        }
        const std::int64_t first = offset_of(side.layout, side.shape, index, field);
        index[static_cast<std::size_t>(side.shape.rank) - 1] += 1 << block_shift_;
        stride_ = offset_of(side.layout, side.shape, index, field) - first;
        data_ += first;
        fills_lines_ = block_shift_ == 0 ? stride_ == place.size : place.size << block_shift_ >= line_bytes;
    }

    /// Whether the run is whole cache lines, but for its ends, and can be stored in vectors.
    [[nodiscard]] bool fills_lines() const {
        return fills_lines_ && is_vector_aligned(data_) && (block_shift_ == 0 || stride_ % line_bytes == 0);
    }

    /// Calls `use` with a function from an element of the run to its address.
    template <std::int64_t Size, class Use>
    void visit(const Use& use) const {
        if (stride_ == 0)
            use([data = data_, offsets = offsets_.data()](std::int64_t k) { return data + offsets[k]; });
        else if (block_shift_ == 0)
            use([data = data_, stride = stride_](std::int64_t k) { return data + k * stride; });
        else
            use([data = data_, gap = stride_ - (Size << block_shift_), shift = block_shift_](std::int64_t k) {
                return data + k * Size + (k >> shift) * gap;
            });
    }

private:
    std::byte* data_;
    std::int64_t stride_ = 0; ///< From one element to the next or, in an aosoa, from one block to the next.
    int block_shift_ = 0;
    bool fills_lines_ = false;
    std::array<std::int64_t, longest_run> offsets_;
};

template <std::int64_t Size, bool Streams = false>
void copy_run(const run_of_field& source, const run_of_field& target, std::int64_t count) {
    source.visit<Size>([&](auto from) {
        target.visit<Size>([&](auto to) {
            constexpr std::int64_t in_vector = vector_bytes / Size;
            const std::int64_t end = count;
            std::int64_t k = 0;
            for (; Streams && k + in_vector <= end; k += in_vector) {
                std::array<std::byte, vector_bytes> bytes{};
                for (std::int64_t part = 0; part < in_vector; ++part)
                    std::memcpy(bytes.data() + part * Size, from(k + part), Size);
                stream_vector(to(k), bytes.data());
            }
#pragma GCC unroll 8
            for (; k < end; ++k) std::memcpy(to(k), from(k), Size);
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
    for (std::size_t k = turn * share; k < (turn + 1) * share; k += line_bytes) __builtin_prefetch(run + k);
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
        // Runs start at multiples of their length, and so at the start of a line or a block.
        const std::int64_t to_boundary = longest_run - (job.target.shape.rank == 1 ? to[0] % longest_run : 0);
        const std::int64_t count = std::min({to_boundary, end - begin, source_run, target_run});
        for (std::size_t turn = 0; turn < job.fields.size(); ++turn) {
            prefetch(job.source, begin + count, turn, job.fields.size());
            prefetch(job.target, begin + count, turn, job.fields.size());
            const std::size_t field = job.fields[turn];
            const std::size_t size = ir::size_of(job.source.shape.element->fields[field].type);
            const run_of_field target(job.target, to, field, count);
            const auto& copiers = streams && target.fills_lines() ? streaming : cached;
            copiers[static_cast<std::size_t>(std::countr_zero(size))]({job.source, from, field, count}, target, count);
        }
        begin += count;
    }
    finish_streaming();
}

} // namespace orime::detail

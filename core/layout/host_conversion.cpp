#include "core/layout/host_conversion.hpp"

#include "core/layout/streaming.hpp"

#include <algorithm>
#include <cstring>

namespace orime::detail {
namespace {

/// A run of this many elements stays in the L1 cache while its fields are copied one after another.
constexpr std::int64_t max_run = 64;

/// Where one field lies for a run of elements along the last dimension.
class run_of_field {
public:
    run_of_field(const array_slice& side, const element_index& index, std::size_t field, std::int64_t count)
        : data_(address<std::byte>(side.data)) {
        const field_place<std::int64_t> place = side.shape.element->fields[field].place;
        const std::int64_t first = offset_of(side.layout, side.shape, index, field);
        const auto bytes_to = [&](std::int64_t steps) {
            element_index later = index;
            later[static_cast<std::size_t>(side.shape.rank) - 1] += steps;
            return offset_of(side.layout, side.shape, later, field) - first;
        };
        const layout_code* code = side.layout.code;
        if (code == nullptr) {
            data_ += first;
            stride_ = bytes_to(1);
            to_next_run_ = max_run * stride_;
            fills_lines_ = stride_ == place.size && is_vector_aligned(data_);
            return;
        }
        code->offsets(index.data(), side.shape.extents.data(), side.shape.element->size, place, count, offsets_.data());
        const std::int64_t block = code->block;
        if (side.shape.rank > 1 || !std::has_single_bit(to_bits(block))) return;
        to_next_run_ = block <= max_run ? bytes_to(max_run) : 0;
        fills_lines_ = index[0] % std::min(block, max_run) == 0 && block * place.size >= line_bytes &&
                       bytes_to(block) % line_bytes == 0 && is_vector_aligned(data_ + first);
    }

    /// Moves cheaply to the next run in the row. Returns false if that run's offsets must be computed afresh.
    [[nodiscard]] bool advance() {
        data_ += to_next_run_;
        return to_next_run_ != 0;
    }

    /// Returns whether the run covers whole cache lines, apart from its ends, and is aligned for vector stores.
    [[nodiscard]] bool fills_lines() const { return fills_lines_; }

    /// Calls `use` with a function that maps a position in the run to its address.
    template <class Use>
    void visit(const Use& use) const {
        if (stride_ == 0)
            use([data = data_, offsets = offsets_.data()](std::int64_t k) { return data + offsets[k]; });
        else
            use([data = data_, stride = stride_](std::int64_t k) { return data + k * stride; });
    }

private:
    std::byte* data_;
    std::int64_t stride_ = 0; ///< It is 0 when offsets_ lists the offsets.
    std::int64_t to_next_run_ = 0;
    bool fills_lines_ = false;
    std::array<std::int64_t, max_run> offsets_;
};

/// Prefetches the next run of an array in its declared layout, one share while each field is copied. Otherwise the
/// first field would wait for all the cache lines.
class prefetcher {
public:
    prefetcher(const array_slice& side, std::int64_t first, std::size_t shares) {
        const std::int64_t position = side.first + first + max_run;
        if (side.layout != as_declared || side.section || position + max_run > count_elements(side.shape)) return;
        const std::int64_t element_bytes = side.shape.element->size.declared;
        next_ = address<std::byte>(side.data) + position * element_bytes;
        share_bytes_ = max_run * element_bytes / static_cast<std::int64_t>(shares);
    }

    /// Returns the bytes to prefetch while the next field is copied.
    std::span<const std::byte> take_share() {
        return {std::exchange(next_, next_ + share_bytes_), static_cast<std::size_t>(share_bytes_)};
    }

private:
    const std::byte* next_ = nullptr;
    std::int64_t share_bytes_ = 0;
};

void fetch(std::span<const std::byte> bytes, std::int64_t first = 0) {
    for (std::int64_t k = first; k < std::ssize(bytes); k += line_bytes) __builtin_prefetch(bytes.data() + k);
}

/// Prefetches one line of `ahead` for each line that it streams, because a burst of either would stall the other.
template <std::int64_t Size, bool Streams = false>
void copy_run(const run_of_field& source, const run_of_field& target, std::int64_t count,
              std::span<const std::byte> ahead) {
    source.visit([&](auto from) {
        target.visit([&](auto to) {
            constexpr std::int64_t in_line = line_bytes / Size;
            const std::int64_t end = count;
            std::int64_t k = 0;
            for (; Streams && k + in_line <= end; k += in_line) {
                if (k * Size < std::ssize(ahead)) __builtin_prefetch(ahead.data() + k * Size);
                std::byte* line = to(k);
                for (std::int64_t place = 0; place < line_bytes; place += vector_bytes) {
                    std::array<std::byte, vector_bytes> bytes{};
                    for (std::int64_t part = 0; part < vector_bytes; part += Size)
                        std::memcpy(bytes.data() + part, from(k + (place + part) / Size), Size);
                    stream_vector(line + place, bytes.data());
                }
            }
            fetch(ahead, k * Size);
#pragma GCC unroll 8
            for (; k < end; ++k) std::memcpy(to(k), from(k), Size);
        });
    });
}

/// Returns the index of a side's k-th element, and how many elements are left in its row.
std::pair<element_index, std::int64_t> find_run(const array_slice& side, std::int64_t k) {
    const box bounds = side.bounds();
    element_index index = index_at({side.shape.element, side.shape.rank, bounds.extents}, side.first + k);
    const auto last = static_cast<std::size_t>(side.shape.rank) - 1;
    const std::int64_t rest = bounds.extents[last] - index[last];
    for (std::size_t d = 0; d <= last; ++d) index[d] += bounds.origin[d];
    return {index, rest};
}

/// Copies one field, a run at a time.
class field_copier {
public:
    field_copier(const conversion& job, std::size_t field) : job_(job), field_(field) {}

    /// `continues` says that this run follows a full one in the same source and target rows.
    void copy(const element_index& from, const element_index& to, std::int64_t count, bool continues,
              std::span<const std::byte> ahead) {
        if (!continues || !source_->advance()) source_.emplace(job_.source, from, field_, count);
        if (!continues || !target_->advance()) start_target(to, count);
        copy_run_(*source_, *target_, count, ahead);
    }

private:
    void start_target(const element_index& to, std::int64_t count) {
        static constexpr std::array cached{copy_run<1>, copy_run<2>, copy_run<4>, copy_run<8>};
        static constexpr std::array streaming{copy_run<1>, copy_run<2>, copy_run<4, true>, copy_run<8, true>};
        target_.emplace(job_.target, to, field_, count);
        const bool streams = job_.count * job_.target.shape.element->size.packed > streamed_bytes;
        const std::size_t size = ir::size_of(job_.source.shape.element->fields[field_].type);
        copy_run_ =
            (streams && target_->fills_lines() ? streaming : cached)[static_cast<std::size_t>(std::countr_zero(size))];
    }

    const conversion& job_;
    std::size_t field_;
    std::optional<run_of_field> source_;
    std::optional<run_of_field> target_;
    decltype(&copy_run<1>) copy_run_ = nullptr;
};

} // namespace

void convert_on_host(const conversion& job, std::int64_t begin, std::int64_t end) noexcept {
    std::vector<field_copier> fields;
    fields.reserve(job.fields.size());
    for (const std::size_t field : job.fields) fields.emplace_back(job, field);
    for (bool continues = false; begin < end && !fields.empty();) {
        const auto [from, source_run] = find_run(job.source, begin);
        const auto [to, target_run] = find_run(job.target, begin);
        // Runs start at multiples of their length, and so at the start of a cache line or of an aosoa block.
        const std::int64_t to_boundary = max_run - (job.target.shape.rank == 1 ? to[0] % max_run : 0);
        const std::int64_t count = std::min({to_boundary, end - begin, source_run, target_run});
        prefetcher of_source(job.source, begin, fields.size());
        prefetcher of_target(job.target, begin, fields.size());
        for (field_copier& field : fields) {
            fetch(of_target.take_share());
            field.copy(from, to, count, continues, of_source.take_share());
        }
        begin += count;
        continues = count == max_run && count < std::min(source_run, target_run);
    }
    finish_streaming();
}

} // namespace orime::detail

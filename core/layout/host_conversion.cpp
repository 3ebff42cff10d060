#include "core/layout/host_conversion.hpp"

#include <algorithm>
#include <cstring>

namespace orime::detail {
namespace {

/// A run of this many elements stays in the first-level cache while each field is copied in turn.
constexpr std::int64_t longest_run = 128;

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

template <std::size_t Size>
void copy_run(const run_of_field& source, const run_of_field& target, std::int64_t count) {
    source.visit([&](auto from) {
        target.visit([&](auto to) {
            for (std::int64_t k = 0, end = count; k < end; ++k) std::memcpy(to(k), from(k), Size);
        });
    });
}

std::int64_t rest_of_row(const structure& shape, const element_index& index) {
    const auto last = static_cast<std::size_t>(shape.rank) - 1;
    return shape.extents[last] - index[last];
}

} // namespace

void convert_on_host(const conversion& job, std::int64_t begin, std::int64_t end) noexcept {
    constexpr std::array copiers{copy_run<1>, copy_run<2>, copy_run<4>, copy_run<8>};
    while (begin < end) {
        const element_index from = index_at(job.source.shape, job.source.first + begin);
        const element_index to = index_at(job.target.shape, job.target.first + begin);
        const std::int64_t count = std::min(
            {longest_run, end - begin, rest_of_row(job.source.shape, from), rest_of_row(job.target.shape, to)});
        for (const std::size_t field : job.fields) {
            const std::size_t size = ir::size_of(job.source.shape.element->fields[field].type);
            copiers[static_cast<std::size_t>(std::countr_zero(size))]({job.source, from, field, count},
                                                                      {job.target, to, field, count}, count);
        }
        begin += count;
    }
}

} // namespace orime::detail

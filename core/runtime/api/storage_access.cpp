#include "core/ir/builder.hpp"
#include "core/runtime/graph/recording.hpp"
#include "core/runtime/memory/storage.hpp"

#include <orime/control.hpp>
#include <orime/error.hpp>
#include <orime/loop.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <limits>

namespace orime::detail {
namespace {

/// Returns the product of the extents and `unit`. Throws input_error for a negative extent or an overflow.
std::size_t checked_product(std::span<const std::int64_t> extents, std::size_t unit) {
    if (std::ranges::min(extents) < 0)
        throw input_error(fmt::format("the shape {} has a negative extent", fmt::join(extents, " x ")));
    if (std::ranges::min(extents) == 0) return 0;
    auto product = static_cast<std::int64_t>(unit);
    for (const std::int64_t length : extents)
        if (__builtin_mul_overflow(product, length, &product))
            throw input_error(fmt::format("the shape {} needs 2^63 bytes or more", fmt::join(extents, " x ")));
    return static_cast<std::size_t>(product);
}

void* host_access(storage& contents, bool will_write) {
    if (ir::builder::any_active())
        throw kernel_error("a kernel cannot read or write the host's array or scalar; pass it through .with(...)");
    require_not_recording("the host cannot read or write an array or a scalar");
    const runtime_lock lock;
    const reservation own(&contents, will_write ? data_use::write : data_use::read);
    return contents.on_host(will_write);
}

reservation reserve_both(const storage* source, const storage* target, data_use of_source = data_use::write) {
    return reservation([&](reservation& list) {
        list.add(source, of_source);
        list.add(target, data_use::write);
    });
}

struct copy_words {
    void operator()(auto i, auto source, auto target) const { target[i] = source[i]; }
};

/// `extents` has, from the fastest dimension on, the common extent, the source's and the target's.
struct copy_common_byte {
    static constexpr bool is_unvectorised = true;

    void operator()(auto i, auto extents, auto source, auto target) const {
        auto rest = i;
        auto from = local(i, std::int64_t{0}), to = from, from_stride = from + 1, to_stride = from + 1;
        for (auto d : range(0, extents.size(), 3)) {
            from += rest % extents[d] * from_stride;
            to += rest % extents[d] * to_stride;
            rest /= extents[d];
            from_stride *= extents[d + 1];
            to_stride *= extents[d + 2];
        }
        target[to] = source[from];
    }
};

} // namespace

std::shared_ptr<storage> make_scalar_storage(std::size_t bytes) {
    return std::make_shared<storage>(bytes_structure(bytes), data_label{"scalars"});
}

std::shared_ptr<storage> make_row_storage(std::int64_t count, std::size_t bytes_each, const char* what) {
    return std::make_shared<storage>(bytes_structure(checked_product({&count, 1}, bytes_each)), data_label{what});
}

std::shared_ptr<storage> make_array_storage(const structure& shape, const data_label& label) {
    require_not_recording("an array cannot be created");
    checked_product(extents_in(shape), static_cast<std::size_t>(shape.element->size.declared));
    return std::make_shared<storage>(shape, label, true);
}

void set_name(storage& contents, std::string_view name) {
    const runtime_lock lock;
    contents.label().name = std::string(name);
}

const void* read_on_host(storage& contents) { return host_access(contents, false); }
void* write_on_host(storage& contents) { return host_access(contents, true); }

void copy_contents(const std::shared_ptr<storage>& source, const std::shared_ptr<storage>& target) {
    using kernel = loop_kernel<copy_words, index_space<1, false>, array_adapter<const std::uint64_t, 1>,
                               array_adapter<std::uint64_t, 1>>;
    const std::size_t words = source->words();
    submit(loop_request{.code = &kernel::code,
                        .extents = {to_extent(words)},
                        .operands = {{0, nullptr, source}, {words}, {0, nullptr, target}, {words}},
                        .follows_data = true,
                        .label = "copy"});
}

void copy_common_bytes(const std::shared_ptr<storage>& source, const std::shared_ptr<storage>& target) {
    std::vector<std::int64_t> extents;
    std::int64_t common = 1;
    std::int64_t unit = source->shape().element->size.declared;
    for (std::size_t d = to_bits(source->shape().rank); d-- > 0; unit = 1) {
        const std::int64_t from = source->shape().extents[d] * unit;
        const std::int64_t to = target->shape().extents[d] * unit;
        extents.insert(extents.end(), {std::min(from, to), from, to});
        common *= std::min(from, to);
    }
    using kernel = loop_kernel<copy_common_byte, index_space<1, false>, row_adapter<const std::int64_t>,
                               row_adapter<const std::uint8_t>, row_adapter<std::uint8_t>>;
    loop_request work{.code = &kernel::code, .extents = {to_extent(common)}, .follows_data = true, .label = "copy"};
    const array<std::int64_t> table(extents);
    append_operands<row_adapter<const std::int64_t>>(work.operands, table);
    for (const auto& bytes : {source, target})
        work.operands.insert(work.operands.end(), {{0, nullptr, bytes}, {bytes->bytes()}});
    submit(std::move(work));
}

bool copy_on_host(storage& source, storage& target) {
    const runtime_lock lock;
    const reservation own = reserve_both(&source, &target, data_use::read);
    if (recording::current() != nullptr || source.home() != nullptr || target.home() != nullptr) return false;
    const void* from = source.on_host(false);
    void* to = target.on_host(true);
    unlocked([&] { std::memcpy(to, from, source.bytes()); });
    return true;
}

void swap_contents(const std::shared_ptr<storage>& a, const std::shared_ptr<storage>& b) {
    const exchange both{a, b};
    if (recording* open = recording::current()) return open->add(both);
    const runtime_lock lock;
    const reservation own = reserve_both(a.get(), b.get());
    both.apply();
}

void move_contents(std::shared_ptr<storage>& source, std::shared_ptr<storage>& target) noexcept {
    if (recording* open = recording::current()) {
        open->note_rebinding(source);
        open->note_rebinding(target);
    }
    const runtime_lock lock;
    const reservation own = reserve_both(source.get(), target.get());
    storage::move(source, target);
}

void require_shape(std::span<const std::int64_t> extents, std::size_t size) {
    if (const std::size_t needed = checked_product(extents, 1); needed != size)
        throw input_error(fmt::format("orime::shaped: the shape {} has {} elements, but the range has {}",
                                      fmt::join(extents, " x "), needed, size));
}

void require_part(const char* function, std::int64_t first, std::int64_t last, std::int64_t extent,
                  std::size_t dimension) {
    if (first < 0 || last < first || last > extent)
        throw input_error(
            fmt::format("orime::{}: the range [{}, {}) does not lie within dimension {}, whose extent is {}", function,
                        first, last, dimension, extent));
}

} // namespace orime::detail

#include "core/runtime/memory/device_copy.hpp"

#include "core/layout/layout_check.hpp"
#include "core/runtime/device/host_threads.hpp"
#include "core/runtime/device/transfer_watch.hpp"
#include "core/support/host_memory.hpp"

#include <algorithm>

namespace orime::detail {
namespace {

array_slice in_a_row(const element_type* element, std::int64_t count, kernel_arg data) {
    return {{element, 1, {count}}, as_declared, data};
}

conversion directed(direction way, conversion to_device) {
    if (way == direction::to_host) std::swap(to_device.source, to_device.target);
    return to_device;
}

void convert(device_state& device, const conversion& job) { device.submit(device.planner().plan_conversion(job)); }

void pack_or_unpack(const conversion& job) {
    const auto count = static_cast<std::size_t>(job.count);
    const std::int64_t element_bytes =
        std::max(job.source.shape.element->size.declared, job.target.shape.element->size.declared);
    share_among_host_threads(
        count * static_cast<std::size_t>(element_bytes), [&](std::size_t share, std::size_t shares) {
            const auto boundary = [&](std::size_t k) { return static_cast<std::int64_t>(count * k / shares); };
            convert_on_host(job, boundary(share), boundary(share + 1));
        });
}

void move_bytes(device_state& device, direction way, void* host, kernel_arg place, std::size_t bytes) {
    if (way == direction::to_device)
        device.upload(place, host, bytes);
    else
        device.download(host, place, bytes);
}

} // namespace

// The size is rounded up to whole 64-bit words, because arrays are copied word by word.
device_copy::device_copy(device_state& device, const structure& shape, const arrangement& layout, std::size_t lead)
    : device_(&device), shape_(shape), layout_(layout), lead_(lead),
      bytes_((bytes_in_layout(layout, shape) + (layout == as_declared ? lead : 0) + 7) / 8 * 8),
      block_(device.allocate(bytes_)), data_(block_.at(layout == as_declared ? lead : 0)) {}

device_copy::device_copy(device_state& device, const structure& shape, std::byte* host)
    : device_(&device), shape_(shape), lead_(reinterpret_cast<std::uintptr_t>(host) % max_load_bytes), data_{host} {}

void device_copy::zero() const {
    if (block_) device_->zero(block_.at(0), bytes_);
}

void device_copy::copy_bytes(direction way, std::span<std::byte> host, std::size_t offset) const {
    if (block_) move_bytes(*device_, way, host.data(), {data_.buffer, data_.bits + offset}, host.size());
}

void device_copy::copy(direction way, std::span<std::byte> host, std::int64_t first, const field_set& fields) const {
    if (fields.none() || !block_) return;
    const std::int64_t element_bytes = shape_.element->size.declared;
    if (layout_ == as_declared && fields == all_fields(shape_))
        return copy_bytes(way, host, static_cast<std::size_t>(first * element_bytes));

    const std::int64_t count = std::ssize(host) / element_bytes;
    convert_across(way, {in_a_row(shape_.element, count, {host.data()}), from(first), count, field_indices(fields)},
                   fields);
}

void device_copy::copy_section(direction way, const array_slice& host, const array_slice& own) const {
    const std::int64_t count = count_elements({host.shape.element, host.shape.rank, host.bounds().extents});
    const field_set fields = all_fields(host.shape);
    if (count > 0 && block_) convert_across(way, {host, own, count, field_indices(fields)}, fields);
}

void device_copy::convert_across(direction way, const conversion& host_to_device, const field_set& fields) const {
    if (!device_->traits().shares_host_memory) return copy_in_pieces(way, host_to_device, fields);
    convert(*device_, directed(way, host_to_device));
    device_->count_transfer(way, host_to_device.count *
                                     compact_element(host_to_device.source.shape.element, fields)->size.packed);
}

// Converts through a device buffer that holds a twelfth of the data. Where only a section or some fields move, or the
// host's padding must be left alone, the host packs or unpacks them.
void device_copy::copy_in_pieces(direction way, const conversion& host_to_device, const field_set& fields) const {
    constexpr std::int64_t pieces = 12;
    const array_slice& host_side = host_to_device.source;
    const element_type* element = host_side.shape.element;
    const element_size size = element->size;
    const bool packs = host_side.section || fields != all_fields(host_side.shape) ||
                       (way == direction::to_host && size.packed != size.declared);
    const element_type* travelling = packs ? compact_element(element, fields) : element;
    const std::int64_t total = host_to_device.count;
    // A transfer_watch needs each copy to start at a multiple of its own pieces.
    const std::int64_t unit =
        std::max<std::int64_t>(1, std::int64_t{transfer_watch::piece_bytes} / travelling->size.declared);
    const std::int64_t most = std::min(total, (total / pieces / unit + 1) * unit);
    const auto bytes_of_piece = [&](std::int64_t count) {
        return static_cast<std::size_t>(count * travelling->size.declared);
    };
    const device_block staged = device_->allocate(bytes_of_piece(most));
    const host_block packed = packs ? allocate_host(bytes_of_piece(most)) : nullptr;
    // Padding is copied too, so it must not be left undefined.
    if (way == direction::to_host && travelling->size.packed != travelling->size.declared)
        device_->zero(staged.at(0), bytes_of_piece(most));

    for (std::int64_t done = 0; done < total; done += most) {
        const std::int64_t count = std::min(most, total - done);
        const auto rest_of = [done](array_slice side) {
            side.first += done;
            return side;
        };
        std::byte* host = address<std::byte>(host_side.data) + done * size.declared;
        const conversion on_host = directed(
            way, {rest_of(host_side), in_a_row(travelling, count, {packed.get()}), count, host_to_device.fields});
        const conversion on_device = directed(way, {in_a_row(travelling, count, staged.at(0)),
                                                    rest_of(host_to_device.target), count, host_to_device.fields});
        if (way == direction::to_host)
            convert(*device_, on_device);
        else if (packs)
            pack_or_unpack(on_host);
        move_bytes(*device_, way, packs ? packed.get() : host, staged.at(0), bytes_of_piece(count));
        if (way == direction::to_device)
            convert(*device_, on_device);
        else if (packs)
            pack_or_unpack(on_host);
    }
}

void device_copy::rearrange(const arrangement& layout, const field_set& fields) {
    reservation::wait_for_readers();
    device_copy next(*device_, shape_, layout, lead_);
    use(access_mode::exclusive);
    // The host may be given these bytes whole, so padding must not be left undefined.
    if (layout == as_declared && shape_.element->size.packed != shape_.element->size.declared) next.zero();
    if (fields.any()) convert(*device_, {from(0), next.from(0), count_elements(shape_), field_indices(fields)});
    *this = std::move(next);
}

} // namespace orime::detail

// The operations that arrays and scalars need on their storage, which is opaque to the public headers.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

namespace orime::detail {

class storage;
struct data_label;
struct structure;

/// New storage is zeroed, and its memory is allocated on first use.
std::shared_ptr<storage> make_scalar_storage(std::size_t bytes);
std::shared_ptr<storage> make_row_storage(std::int64_t count, std::size_t bytes_each, const char* what);
std::shared_ptr<storage> make_array_storage(const structure& shape, const data_label& label);
void set_name(storage& contents, std::string_view name);

/// These wait for the device, and throw inside orime::record.
const void* read_on_host(storage& contents);
void* write_on_host(storage& contents);

/// Both storages must have the same size. Inside orime::record, these are recorded and not run.
void copy_contents(const std::shared_ptr<storage>& source, const std::shared_ptr<storage>& target);
void swap_contents(const std::shared_ptr<storage>& a, const std::shared_ptr<storage>& b);

/// Copies the elements whose indices lie in both arrays, which must be in the declared layout.
void copy_common_bytes(const std::shared_ptr<storage>& source, const std::shared_ptr<storage>& target);

/// Copies on the host and returns true, if no device has used either storage and nothing is being recorded.
bool copy_on_host(storage& source, storage& target);

/// Moves one array's contents to another. If the recording in progress uses either, orime::record will throw.
void move_contents(std::shared_ptr<storage>& source, std::shared_ptr<storage>& target) noexcept;

/// Throws input_error unless the extents describe exactly `size` elements.
void require_shape(std::span<const std::int64_t> extents, std::size_t size);
/// Throws input_error unless [first, last) lies within the extent.
void require_part(const char* function, std::int64_t first, std::int64_t last, std::int64_t extent,
                  std::size_t dimension);

} // namespace orime::detail

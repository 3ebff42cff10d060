/// \file
/// Shares device memory with other libraries, in both directions.
#pragma once

#include <orime/array.hpp>
#include <orime/data_region.hpp>
#include <orime/error.hpp>

namespace orime {

/// Lends data to another library, such as cuBLAS, like OpenACC's `host_data use_device`.
///
/// Work that the library puts on the queue while this guard exists follows earlier loops, and later loops see what it
/// wrote. The data is in its declared layout (orime::aos), and stays in place until Orime next uses it. The
/// constructors throw input_error inside record().
/// \code
/// const orime::queue q;
/// orime::array<double> a(n);
/// const orime::use_device lent(a, q);
/// void* buffer = lent.native(); // Give this and q.native() to the library.
/// \endcode
class [[nodiscard]] use_device {
public:
    /// Lends an array for reading and writing.
    template <class T, class Layout, int Rank>
    use_device(array<T, Layout, Rank>& data, const queue& target)
        : use_device(detail::access::storage_of(data), true, target) {}
    /// Lends an array for reading only.
    template <class T, class Layout, int Rank>
    use_device(const array<T, Layout, Rank>& data, const queue& target)
        : use_device(detail::access::storage_of(data), false, target) {}
    /// Lends the device's copy of your own memory, for reading only if that is const.
    /// \throws input_error unless the memory is in a data region on the queue's device.
    template <detail::host_memory Memory>
    use_device(Memory&& memory, const queue& target, detail::source_line source = detail::source_line())
        : use_device(detail::bytes_of(memory), target, source) {}

    use_device(const use_device&) = delete;
    use_device& operator=(const use_device&) = delete;
    /// Ends the loan without waiting for the queue.
    ~use_device();

    /// Returns the data's address on the device.
    /// \throws input_error on OpenCL, whose buffers have no address: use native() and offset().
    template <class T>
    [[nodiscard]] T* pointer() const {
        return static_cast<T*>(address());
    }
    /// Returns the buffer that holds the data: a `cl_mem` on OpenCL, and an address elsewhere.
    [[nodiscard]] void* native() const { return place_.buffer; }
    /// Returns where the data starts in that buffer, in bytes.
    [[nodiscard]] std::size_t offset() const { return place_.bits; }

private:
    use_device(std::shared_ptr<detail::storage> contents, bool writes, const queue& target);
    use_device(const detail::host_bytes& memory, const queue& target, detail::source_line source);
    [[nodiscard]] void* address() const;

    detail::site where_;
    std::shared_ptr<detail::storage> contents_;
    detail::host_bytes memory_ = {};
    bool writes_;
    detail::kernel_arg place_;
};

/// Lets a kernel use device memory that another library owns. Orime never copies or frees the memory, does not
/// order its uses between queues, and does not wait for loops on it. A loop on another device than the owner throws
/// input_error.
template <class T>
    requires detail::element<std::remove_const_t<T>>
class device_span {
public:
    /// Refers to `size` elements at an address on the device `owner`.
    device_span(T* pointer, std::size_t size, const device& owner)
        : memory_{size * sizeof(T), const_cast<std::remove_const_t<T>*>(pointer), {}, detail::access::state(owner)} {}
    /// Refers to `size` elements in a native buffer, such as a `cl_mem` of the context that queue::native() belongs to.
    device_span(void* buffer, std::size_t size, const device& owner)
        : device_span(static_cast<T*>(buffer), size, owner) {}

    /// Returns the number of elements.
    [[nodiscard]] std::int64_t size() const { return static_cast<std::int64_t>(memory_.bits / sizeof(T)); }

    /// Returns an element, in an ordinary kernel.
    /// \throws input_error on the host.
    T& operator[](std::int64_t k) const {
        if (!detail::orime_in_kernel()) throw input_error("the elements of a device_span can be used only in a kernel");
        return *static_cast<T*>(detail::orime_array_element(detail::witness_of<std::remove_const_t<T>>(), 1,
                                                            detail::fixed_layout::borrowed, &memory_, &memory_, k, 0, 0,
                                                            0, 0, 0));
    }

private:
    friend struct detail::access;

    detail::operand memory_;
};

} // namespace orime

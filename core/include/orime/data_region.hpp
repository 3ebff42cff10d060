// Keeps the user's own memory on a device for the length of a scope.
#pragma once

#include <orime/detail/step.hpp>
#include <orime/shape.hpp>

#include <exception>
#include <initializer_list>

namespace orime {
namespace detail {

struct host_bytes {
    std::byte* data;
    std::size_t size;
    bool is_const;
};

template <lasting_host_range Range>
host_bytes bytes_of(Range&& range) {
    static_assert(number<std::remove_const_t<element_of<Range>>>, "elements must be bool, integers, float or double");
    const auto bytes = std::as_bytes(std::span(range));
    return {const_cast<std::byte*>(bytes.data()), bytes.size(), std::is_const_v<element_of<Range>>};
}
template <class T, int Rank>
host_bytes bytes_of(const shaped_range<T, Rank>& range) {
    return bytes_of(range.elements);
}

template <class Range>
inline constexpr bool is_writable = false;
template <host_range Range>
inline constexpr bool is_writable<Range> = !std::is_const_v<element_of<Range>>;
template <class T, int Rank>
inline constexpr bool is_writable<shaped_range<T, Rank>> = !std::is_const_v<T>;
template <class T, int Rank>
inline constexpr bool is_writable<const shaped_range<T, Rank>> = !std::is_const_v<T>;

template <class T>
concept host_memory = requires {
    bytes_of(std::declval<T>());
};
template <class T>
concept writable_host_memory = host_memory<T> && is_writable<std::remove_reference_t<T>>;

struct data_clause {
    host_bytes memory;
    bool copies_in;
    bool copies_out;
};

enum class direction { to_device, to_host };

/// With no device, updates wherever the memory is present.
void update(direction way, const host_bytes& memory, device_state* device);

} // namespace detail

template <detail::host_memory Memory>
detail::data_clause copyin(Memory&& memory) {
    return {detail::bytes_of(memory), true, false};
}
template <detail::writable_host_memory Memory>
detail::data_clause copy(Memory&& memory) {
    return {detail::bytes_of(memory), true, true};
}
/// The device's copy starts as zeros.
template <detail::writable_host_memory Memory>
detail::data_clause copyout(Memory&& memory) {
    return {detail::bytes_of(memory), false, true};
}
/// The device's copy starts as zeros.
template <detail::writable_host_memory Memory>
detail::data_clause create(Memory&& memory) {
    return {detail::bytes_of(memory), false, false};
}

/// A clause for memory that is already present moves nothing: the region that brought it decides.
class [[nodiscard]] data_region {
public:
    template <std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const Clauses&... clauses) : data_region(device(), clauses...) {}

    template <std::same_as<detail::data_clause>... Clauses>
    [[nodiscard]] explicit data_region(const device& target, const Clauses&... clauses)
        : device_(detail::access::state(target)) {
        open({clauses...});
    }

    data_region(const data_region&) = delete;
    data_region& operator=(const data_region&) = delete;
    /// Copies out, unless an exception is unwinding. It can only print a failure: close() throws it.
    ~data_region();

    void close();

private:
    void open(std::initializer_list<detail::data_clause> clauses);
    void leave(bool copy_out);

    detail::device_state* device_;
    std::vector<detail::host_bytes> held_;
    int exceptions_at_entry_ = std::uncaught_exceptions();
};

template <detail::writable_host_memory Memory>
void update_host(Memory&& memory) {
    detail::update(detail::direction::to_host, detail::bytes_of(memory), nullptr);
}
template <detail::writable_host_memory Memory>
void update_host(Memory&& memory, const device& source) {
    detail::update(detail::direction::to_host, detail::bytes_of(memory), detail::access::state(source));
}
template <detail::host_memory Memory>
void update_device(Memory&& memory) {
    detail::update(detail::direction::to_device, detail::bytes_of(memory), nullptr);
}
template <detail::host_memory Memory>
void update_device(Memory&& memory, const device& target) {
    detail::update(detail::direction::to_device, detail::bytes_of(memory), detail::access::state(target));
}

} // namespace orime

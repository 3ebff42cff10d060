// Keeps the user's own memory on a device for the length of a scope.
#pragma once

#include <orime/detail/step.hpp>
#include <orime/detail/structure.hpp>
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
    static_assert(require_element<std::remove_const_t<element_of<Range>>>());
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
/// What a clause or an update takes: memory, or a record of ranges.
template <class T>
concept host_data = host_memory<T> || bundle<T>;
template <class T>
concept writable_host_data = bundle<T> ||(host_memory<T>&& is_writable<std::remove_reference_t<T>>);

struct data_item {
    host_bytes memory;
    structure shape;
    bool copies_in;
    bool copies_out;
};

struct data_clause {
    std::vector<data_item> items;
};

template <host_range Range>
auto extents_of(Range& range) {
    return shape(std::span(range).size()).extents;
}
template <class T, int Rank>
auto extents_of(const shaped_range<T, Rank>& range) {
    return range.shape.extents;
}
template <host_range Range>
std::remove_const_t<element_of<Range>> element_in(Range&);
template <class T, int Rank>
std::remove_const_t<T> element_in(const shaped_range<T, Rank>&);

/// Calls f for the memory, or for each range in a record. Its numbers, arrays and scalars need no clause.
template <class Data, class Function>
void for_each_range(Data&& data, const Function& f) {
    using type = std::remove_cvref_t<Data>;
    if constexpr (bundle<Data>) [&]<std::size_t... K>(std::index_sequence<K...>) {
            (for_each_range(member<type, K>(std::forward<Data>(data)), f), ...);
        }
    (members<type>{});
    else if constexpr (!any_record<type> && host_memory<Data&>) {
        static_assert(host_memory<Data>,
                      "a temporary record may not own its ranges: give it a name, or make its fields std::span");
        f(data);
    }
}

/// In a record of ranges, const members are only copied in, and a member that the layout does not fit is automatic.
template <class Policy, class Data>
data_clause make_clause(Data&& data, bool copies_in, bool copies_out) {
    data_clause clause;
    for_each_range(std::forward<Data>(data), [&](auto& range) {
        const auto extents = extents_of(range);
        constexpr bool fits = layout_policy<Policy, int{std::tuple_size_v<decltype(extents)>}>;
        static_assert(fits || bundle<Data>,
                      "this is no layout for memory of this rank: see orime::layout and orime::shaped");
        const host_bytes memory = bytes_of(range);
        clause.items.push_back(
            {memory, structure_of<decltype(element_in(range)), std::conditional_t<fits, Policy, automatic>>(extents),
             copies_in || memory.is_const, copies_out && !memory.is_const});
    });
    return clause;
}

enum class direction { to_device, to_host };

/// With no device, updates wherever the memory is present.
void update(direction way, const host_bytes& memory, device_state* device);

template <class Data>
void update_each(direction way, Data&& data, device_state* device) {
    for_each_range(std::forward<Data>(data), [&](auto& range) {
        const host_bytes memory = bytes_of(range);
        if (way == direction::to_device || !memory.is_const) update(way, memory, device);
    });
}

} // namespace detail

// The layout is that of the device's copy. The host's memory stays as it is.
template <detail::host_data Data, class Layout = automatic>
detail::data_clause copyin(Data&& data, Layout /*layout*/ = {}) {
    return detail::make_clause<Layout>(std::forward<Data>(data), true, false);
}
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copy(Data&& data, Layout /*layout*/ = {}) {
    return detail::make_clause<Layout>(std::forward<Data>(data), true, true);
}
/// The device's copy starts as zeros.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause copyout(Data&& data, Layout /*layout*/ = {}) {
    return detail::make_clause<Layout>(std::forward<Data>(data), false, true);
}
/// The device's copy starts as zeros.
template <detail::writable_host_data Data, class Layout = automatic>
detail::data_clause create(Data&& data, Layout /*layout*/ = {}) {
    return detail::make_clause<Layout>(std::forward<Data>(data), false, false);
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

template <detail::writable_host_data Data>
void update_host(Data&& data) {
    detail::update_each(detail::direction::to_host, std::forward<Data>(data), nullptr);
}
template <detail::writable_host_data Data>
void update_host(Data&& data, const device& source) {
    detail::update_each(detail::direction::to_host, std::forward<Data>(data), detail::access::state(source));
}
template <detail::host_data Data>
void update_device(Data&& data) {
    detail::update_each(detail::direction::to_device, std::forward<Data>(data), nullptr);
}
template <detail::host_data Data>
void update_device(Data&& data, const device& target) {
    detail::update_each(detail::direction::to_device, std::forward<Data>(data), detail::access::state(target));
}

} // namespace orime

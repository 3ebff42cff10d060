// What a data clause or an update says about the user's memory, with its types erased.
#pragma once

#include <orime/detail/step.hpp>
#include <orime/section.hpp>

#include <optional>

namespace orime::detail {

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
template <class T, int Rank>
host_bytes bytes_of(const section_of<T, Rank>& range) {
    return bytes_of(range.whole);
}

template <class Range>
inline constexpr bool is_writable = false;
template <host_range Range>
inline constexpr bool is_writable<Range> = !std::is_const_v<element_of<Range>>;
template <class T, int Rank>
inline constexpr bool is_writable<shaped_range<T, Rank>> = !std::is_const_v<T>;
template <class T, int Rank>
inline constexpr bool is_writable<const shaped_range<T, Rank>> = !std::is_const_v<T>;
template <class T, int Rank>
inline constexpr bool is_writable<section_of<T, Rank>> = !std::is_const_v<T>;
template <class T, int Rank>
inline constexpr bool is_writable<const section_of<T, Rank>> = !std::is_const_v<T>;

template <class T>
concept host_memory = requires { bytes_of(std::declval<T>()); };
/// What a clause or an update takes: memory, or a record of ranges.
template <class T>
concept host_data = host_memory<T> || bundle<T>;
template <class T>
concept writable_host_data = bundle<T> || (host_memory<T> && is_writable<std::remove_reference_t<T>>);

enum class clause_kind { copyin, copy, copyout, create, present, release, update_host, update_device };

struct data_item {
    clause_kind kind;
    host_bytes memory;
    structure shape;
    std::optional<box> section;
    data_label label;
};

struct data_clause {
    std::vector<data_item> items;

    /// The name appears in errors, profiles and logs.
    [[nodiscard]] data_clause named(std::string_view name) const {
        data_clause next = *this;
        for (data_item& item : next.items) item.label.name = name;
        return next;
    }
};

template <host_range Range>
auto extents_of(Range& range) {
    return shape(std::span(range).size()).extents;
}
template <class T, int Rank>
auto extents_of(const shaped_range<T, Rank>& range) {
    return range.shape.extents;
}
template <class T, int Rank>
auto extents_of(const section_of<T, Rank>& range) {
    return range.whole.shape.extents;
}
template <host_range Range>
std::remove_const_t<element_of<Range>> element_in(Range&);
template <class T, int Rank>
std::remove_const_t<T> element_in(const section_of<T, Rank>&);
template <class T, int Rank>
std::remove_const_t<T> element_in(const shaped_range<T, Rank>&);

/// Calls f for the memory, or for each range in a record. Its numbers, arrays and scalars need no clause.
template <class Data, class Function>
void for_each_range(Data&& data, const Function& f) {
    using type = std::remove_cvref_t<Data>;
    if constexpr (bundle<Data>)
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            (for_each_range(member<type, K>(std::forward<Data>(data)), f), ...);
        }(members<type>{});
    else if constexpr (!any_record<type> && host_memory<Data&>) {
        static_assert(host_memory<Data>,
                      "a temporary record may not own its ranges: give it a name, or make its fields std::span");
        f(data);
    }
}

constexpr const char* name_of(clause_kind kind) {
    constexpr const char* names[] = {"copyin",  "copy",    "copyout",     "create",
                                     "present", "release", "update_host", "update_device"};
    return names[static_cast<std::size_t>(kind)];
}

/// In a record of ranges, a member that the layout does not fit is automatic.
template <class Policy = automatic, class Data>
data_clause make_clause(clause_kind kind, Data&& data, source_line source) {
    data_clause clause;
    for_each_range(std::forward<Data>(data), [&]<class Range>(Range& range) {
        const auto extents = extents_of(range);
        constexpr bool fits = layout_policy<Policy, int{std::tuple_size_v<decltype(extents)>}>;
        static_assert(fits || bundle<Data>,
                      "this is no layout for memory of this rank: see orime::layout and orime::shaped");
        using layout = std::conditional_t<fits, Policy, automatic>;
        clause.items.push_back({kind,
                                bytes_of(range),
                                structure_of<decltype(element_in(range)), layout>(extents),
                                {},
                                {name_of(kind), source}});
        if constexpr (requires { range.whole.shape; }) clause.items.back().section = range.part;
    });
    return clause;
}

} // namespace orime::detail

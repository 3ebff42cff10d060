// The type-erased description of a data clause or an update on the user's memory.
#pragma once

#include <orime/detail/loop_request.hpp>
#include <orime/section.hpp>

#include <optional>

namespace orime::detail {

struct host_bytes {
    std::byte* data;
    std::size_t size;
    bool is_const;
};

/// These overloads convert each kind of user memory to a shaped_range, which holds all that is known about it.
template <lasting_host_range Range>
shaped_range<element_of<Range>, 1> whole_of(Range&& range) {
    return {span_of(range), shape(span_of(range).size()), container_of(range)};
}
template <class T, int Rank>
shaped_range<T, Rank> whole_of(const shaped_range<T, Rank>& range) {
    return range;
}
template <class T, int Rank>
shaped_range<T, Rank> whole_of(const section_of<T, Rank>& range) {
    return range.whole;
}

template <class T>
concept host_memory = requires { whole_of(std::declval<T>()); };

/// The element type, which is const if the memory is.
template <host_memory Memory>
using element_in = typename decltype(whole_of(std::declval<Memory>()).elements)::element_type;

template <host_memory Memory>
host_bytes bytes_of(Memory&& memory) {
    static_assert(require_element<std::remove_const_t<element_in<Memory>>>());
    const auto bytes = std::as_bytes(whole_of(memory).elements);
    return {const_cast<std::byte*>(bytes.data()), bytes.size(), std::is_const_v<element_in<Memory>>};
}

/// A clause or an update takes memory or a record of ranges.
template <class T>
concept host_data = host_memory<T> || bundle<T>;
template <class T>
concept writable_host_data = bundle<T> || (host_memory<T> && !std::is_const_v<element_in<T>>);

enum class clause_kind { copyin, copy, copyout, create, present, release, update_host, update_device };

struct data_item {
    clause_kind kind;
    host_bytes memory;
    structure shape;
    std::optional<box> section;
    data_label label;
    container_ref container = {};
    bool host_is_idle = false; ///< The library promises not to change the host's memory while it is present.
};

/// A const member of a record of ranges can only be copied in.
inline bool copies_in(const data_item& item) { return item.kind <= clause_kind::copy || item.memory.is_const; }
inline bool copies_out(const data_item& item) {
    return (item.kind == clause_kind::copy || item.kind == clause_kind::copyout) && !item.memory.is_const;
}

struct data_clause {
    std::vector<data_item> items;

    /// The name appears in errors, profiles and logs.
    [[nodiscard]] data_clause named(std::string_view name) const {
        data_clause next = *this;
        for (data_item& item : next.items) item.label.name = std::string(name);
        return next;
    }
};

/// Marks a region that lasts for one call of the library, and so need not check for changes on the host.
inline data_clause while_host_is_idle(data_clause clause) {
    for (data_item& item : clause.items) item.host_is_idle = true;
    return clause;
}

/// Calls f for the memory, or for each range in a record. The record's numbers, arrays and scalars need no clause.
template <class Data, class Function>
void for_each_range(Data&& data, const Function& f) {
    using type = std::remove_cvref_t<Data>;
    if constexpr (bundle<Data>)
        [&]<std::size_t... K>(std::index_sequence<K...>) {
            // NOLINTNEXTLINE(bugprone-use-after-move): each call takes another member.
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

/// In a record of ranges, a member whose rank does not fit the layout gets `automatic`.
template <class Policy = automatic, class Data>
data_clause make_clause(clause_kind kind, Data&& data, source_line source) {
    data_clause clause;
    for_each_range(std::forward<Data>(data), [&]<class Range>(Range& range) {
        const auto extents = whole_of(range).shape.extents;
        using element = std::remove_const_t<element_in<Range&>>;
        constexpr bool fits = layout_policy<Policy, int{std::tuple_size_v<decltype(extents)>}>;
        static_assert(fits || bundle<Data>,
                      "this is no layout for memory of this rank: see orime::layout and orime::shaped");
        using layout = std::conditional_t<fits, Policy, automatic>;
        clause.items.push_back({kind,
                                bytes_of(range),
                                structure_of<element, layout>(extents),
                                {},
                                {name_of(kind), source},
                                whole_of(range).container});
        if constexpr (requires { range.whole.shape; }) clause.items.back().section = range.part;
    });
    return clause;
}

} // namespace orime::detail

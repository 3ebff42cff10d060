// Loops and reductions over the rows of a system.
#pragma once

#include <orime/detail/share.hpp>
#include <orime/loop.hpp>

namespace orime::detail {

/// The rows that one device has: all, or this process's share. Kernels count them from the first of those, and
/// reductions cover the rows of all processes.
struct device_rows {
    orime::device device;
    std::int64_t count;
    std::int64_t total = count;
    std::shared_ptr<const loop_share> share = {};

    [[nodiscard]] std::int64_t first() const { return share ? share->own.first : 0; }

    template <class... Arguments>
    [[nodiscard]] auto with(std::string_view label, Arguments&&... arguments) const {
        return loop_builder<index_space<1, false>, gang_shape<>>(
                   {.extents = {{-first(), total - first()}}, .share = share})
            .named(label)
            .on(device)
            .with(std::forward<Arguments>(arguments)...);
    }

    /// For checks of the input, so that no process goes on alone.
    void agree(const std::function<void()>& check) const { share ? share->agree(check) : check(); }
};

template <class T>
scalar<T> dot(const device_rows& rows, const array<T>& x, const array<T>& y) {
    return rows.with("dot", x, y).sum([](auto i, auto x, auto y) { return x[i] * y[i]; });
}

/// An array with the given contents, placed where `device` works on them.
template <class T>
array<T> copy_to(const device& target, std::span<const T> values) {
    array<T> copy(values.size());
    loop(values.size()).named("copy").on(target).with(values, copy).run([](auto i, auto from, auto to) {
        to[i] = from[i];
    });
    return copy;
}

} // namespace orime::detail

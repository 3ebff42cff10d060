// Loops and reductions over the rows of a system.
#pragma once

#include <orime/loop.hpp>

namespace orime::detail {

/// All rows, on one device. CG takes this as a parameter: another such type can hold a share of the rows, and
/// finish each reduction across processes.
struct device_rows {
    orime::device device;
    std::int64_t count;

    template <class... Arguments>
    [[nodiscard]] auto with(std::string_view label, Arguments&&... arguments) const {
        return loop(count).named(label).on(device).with(std::forward<Arguments>(arguments)...);
    }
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

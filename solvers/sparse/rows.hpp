// Loops and reductions over the rows of a system.
#pragma once

#include <orime/detail/library_loop.hpp>
#include <orime/detail/share.hpp>

namespace orime::detail {

/// The rows that one device has: all, or this process's share. Reductions cover the rows of all processes.
struct device_rows {
    orime::device device;
    std::int64_t count;
    std::int64_t total = count;
    std::shared_ptr<const loop_share> share = {};
    std::int64_t offset = 0; ///< A kernel gets this index for the first of them.

    [[nodiscard]] std::int64_t first() const { return share ? share->own[0].first : 0; }

    [[nodiscard]] row_loop named(std::string_view label) const;
    template <class... Arguments>
    [[nodiscard]] auto with(std::string_view label, Arguments&&... arguments) const {
        return named(label).with(std::forward<Arguments>(arguments)...);
    }

    /// Runs a check of the input. If it throws on one rank, it throws on all.
    void agree(const std::function<void()>& check) const { share ? share->agree(check) : check(); }
};

template <class T>
scalar<T> dot(const device_rows& rows, const array<T>& x, const array<T>& y) {
    return rows.with("dot", x, y).sum([](auto i, auto x, auto y) { return x[i] * y[i]; });
}

} // namespace orime::detail

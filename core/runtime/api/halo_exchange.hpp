// Decides which halos a loop over ranks exchanges, and keeps track of those that are out of date.
#pragma once

#include "core/runtime/resolve/resolved_loop.hpp"

namespace orime::detail {

/// A loop that names no array gets every halo that it may read. One that names some gets those, whole, and is refused
/// if another that it is seen to read is out of date. All ranks come to the same choice.
class halo_exchange {
public:
    /// The caller holds the lock here, but not in the other calls.
    halo_exchange(const resolved_loop& work, std::span<const halo_read> reads);

    /// Returns the iterations that may run between begin() and end().
    [[nodiscard]] index_box interior() const;
    void begin() const;
    void end() const;
    /// It follows the loop's last piece.
    void note_writes() const;

private:
    struct transfer {
        std::shared_ptr<storage> data;
        std::shared_ptr<const array_block> block;
        direction_set directions;
    };

    const resolved_loop& work_;
    std::vector<transfer> transfers_;
    std::vector<std::size_t> trusted_; ///< The halos of these operands are read, but not exchanged.
    /// For each of the loop's arrays, the fields that were out of date before. Any write makes the storage forget.
    std::shared_ptr<std::vector<field_set>> stale_ = std::make_shared<std::vector<field_set>>();
    std::vector<std::size_t> arrays_;
};

} // namespace orime::detail

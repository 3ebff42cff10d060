// What a multigrid needs of the other processes. Every function is collective.
#pragma once

#include <orime/array.hpp>
#include <orime/detail/share.hpp>

#include <variant>

namespace orime::detail {

template <class... T>
using pointer_to_arrays = std::variant<const array<T>*...>;
using any_array = pointer_to_arrays<float, double, std::int32_t, std::uint32_t, std::int64_t>;

/// Moves the values of one node_window's ghosts. Each node has `width` of them.
class ghost_exchange {
public:
    virtual ~ghost_exchange() = default;

    /// Sets the ghosts in `to` from their owners' `from`, in which the own nodes lie `shift` places later.
    /// It can be recorded, once it has run with that type and width.
    virtual void fetch(any_array from, std::int64_t shift, any_array to, int width) = 0;
    /// Overwrites the originals with the ghosts. No node may have two.
    virtual void send_back(any_array values, int width) = 0;
};

enum class combination { sum, max, bit_or };

class rank_link {
public:
    using index_lists = std::vector<std::vector<std::int64_t>>;

    rank_link(int own_rank, int all_ranks) : rank(to_bits(own_rank)), ranks(to_bits(all_ranks)) {}
    virtual ~rank_link() = default;

    /// Combines each number with those in the same place on the other ranks.
    virtual void combine(std::span<std::int64_t> numbers, combination how) const = 0;
    /// Sends a list to each rank, and gives the list that came from each.
    [[nodiscard]] virtual index_lists trade(const index_lists& sent) const = 0;
    [[nodiscard]] virtual std::shared_ptr<const loop_share> share_of(index_run own, std::int64_t total) const = 0;
    [[nodiscard]] virtual std::shared_ptr<ghost_exchange> exchange_for(const std::vector<std::int64_t>& cuts,
                                                                       std::span<const std::int64_t> ghosts) const = 0;

    std::size_t rank, ranks;
};

} // namespace orime::detail

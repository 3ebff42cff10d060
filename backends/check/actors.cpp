#include "backends/check/actors.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orime::detail::check {
namespace {

std::string tuple_text(std::span<const std::int64_t> values) {
    return values.size() == 1 ? fmt::format("{}", values[0]) : fmt::format("({})", fmt::join(values, ", "));
}

} // namespace

actors::actors(const bound_loop& loop) : loop_(loop), is_sequential_(loop.resolved->spread.sequential) {}

void actors::begin_turn(std::uint64_t actor) {
    ++tick_;
    actor_ = actor;
    levels_[depth_].turn_began = now();
}

void actors::begin_item() {
    begin_turn(0);
    if (loop_.kernel->code().gang_rank > 0) gang_starts_.push_back(now());
}

void actors::fork() { levels_[++depth_] = {(tick_ + 1) << actor_bits, 0, actor_}; }

void actors::join() {
    ++tick_;
    actor_ = levels_[depth_--].outer_actor;
}

std::array<std::int64_t, max_loop_rank> actors::indices_of(std::int64_t position) const {
    std::array<std::int64_t, max_loop_rank> indices{};
    for (int d = loop_.kernel->rank() - 1; d >= 0; --d) {
        const std::int64_t count = loop_.field(header::count(d));
        const std::int64_t along = d == 0 ? position : position % count;
        indices[static_cast<std::size_t>(d)] = from_bits<std::int64_t>(
            to_bits(loop_.field(header::first(d))) + to_bits(along) * to_bits(loop_.field(header::step(d))));
        if (d > 0) position /= count;
    }
    return indices;
}

std::string actors::describe(moment when) const {
    const auto gang_rank = static_cast<std::size_t>(loop_.kernel->code().gang_rank);
    const std::int64_t position = gang_rank == 0
                                      ? static_cast<std::int64_t>(when >> actor_bits) - 1
                                      : std::ranges::upper_bound(gang_starts_, when) - gang_starts_.begin() - 1;
    const auto indices = indices_of(position);
    const std::string item = tuple_text(std::span(indices).first(static_cast<std::size_t>(loop_.kernel->rank())));
    const auto actor = static_cast<std::int64_t>(when % (1 << actor_bits));
    if (actor == 0) return (gang_rank == 0 ? "iteration " : "gang ") + item;
    if (actor > max_gang_lanes) return fmt::format("worker {} of gang {}", actor - 1 - max_gang_lanes, item);

    std::vector<std::int64_t> lane(gang_rank);
    std::int64_t rest = actor - 1;
    for (std::size_t d = gang_rank; d-- > 0; rest /= loop_.resolved->spread.gang[d])
        lane[d] = rest % loop_.resolved->spread.gang[d];
    return fmt::format("lane {} of gang {}", tuple_text(lane), item);
}

} // namespace orime::detail::check

#include "distributed/mpi_link.hpp"

#include "distributed/rank_share.hpp"
#include "solvers/sparse/rows.hpp"

#include <orime/detail/halo.hpp>

#include <map>

namespace orime::detail {
namespace {

auto each_value(const halo_plan& plan, const array<std::int64_t>& places, std::string_view label, std::int64_t width) {
    return loop(width, places.size()).named(label).on(plan.target).with(width, places);
}

class planned_exchange : public ghost_exchange {
public:
    explicit planned_exchange(std::shared_ptr<const halo_plan> plan) : plan_(std::move(plan)) {}

    void fetch(any_array from, std::int64_t shift, any_array to, int width) override {
        if (plan_->is_empty()) return;
        const auto move = [&]<class T>(const array<T>* source) {
            std::shared_ptr<void>& kept = buffers_[{from.index(), width}];
            if (!kept) kept = std::make_shared<halo_buffers<T>>(plan_, width);
            auto& buffers = *static_cast<halo_buffers<T>*>(kept.get());
            each_value(*plan_, plan_->sent.indices, "pack_halo", width)
                .with(shift, *source, buffers.sent())
                .run(unvectorised([](auto j, auto k, auto width, auto place, auto shift, auto from, auto sent) {
                    sent[k * width + j] = from[(place[k] + shift) * width + j];
                }));
            buffers.start();
            buffers.finish();
            each_value(*plan_, plan_->received.indices, "unpack_halo", width)
                .with(std::span<const T>(buffers.received()), writable<T>(to))
                .run(unvectorised([](auto j, auto k, auto width, auto place, auto received, auto to) {
                    to[place[k] * width + j] = received[k * width + j];
                }));
        };
        std::visit(move, from);
    }

    void send_back(any_array values, int width) override {
        const auto bytes = [&]<class T>(const array<T>* /*type*/) {
            return std::pair(std::as_writable_bytes(writable<T>(values).write()), sizeof(T) * to_bits(width));
        };
        if (plan_->is_empty()) return;
        const auto [all, node_bytes] = std::visit(bytes, values);
        const std::span<const std::int64_t> ghosts = plan_->received.indices.read(),
                                            originals = plan_->sent.indices.read();
        std::vector<std::byte> returned(originals.size() * node_bytes);
        messages posted(plan_->ranks);
        for (const auto& [rank, direction, places] : plan_->sent.parts)
            posted.receive({&returned[to_bits(places.first) * node_bytes], to_bits(places.size()) * node_bytes}, rank);
        // The ghosts from one rank lie side by side.
        for (const auto& [rank, direction, places] : plan_->received.parts)
            posted.send(
                all.subspan(to_bits(ghosts[to_bits(places.first)]) * node_bytes, to_bits(places.size()) * node_bytes),
                rank);
        posted.wait();
        for (std::size_t k = 0; k < originals.size(); ++k)
            std::copy_n(&returned[k * node_bytes], node_bytes, &all[to_bits(originals[k]) * node_bytes]);
    }

private:
    template <class T>
    static array<T>& writable(any_array values) {
        return const_cast<array<T>&>(*std::get<const array<T>*>(values));
    }

    std::shared_ptr<const halo_plan> plan_;
    std::map<std::pair<std::size_t, int>, std::shared_ptr<void>> buffers_; ///< The key is a type and a width.
};

class mpi_link : public rank_link {
public:
    explicit mpi_link(const mpi::communicator& given) : rank_link(given.rank(), given.size()), ranks_(given) {}

    void combine(std::span<std::int64_t> numbers, combination how) const override {
        MPI_Allreduce(MPI_IN_PLACE, numbers.data(), static_cast<int>(numbers.size()), MPI_INT64_T,
                      how == combination::sum   ? MPI_SUM
                      : how == combination::max ? MPI_MAX
                                                : MPI_BOR,
                      ranks_.native());
    }
    [[nodiscard]] index_lists trade(const index_lists& sent) const override { return detail::trade(ranks_, sent); }
    [[nodiscard]] std::shared_ptr<const loop_share> share_of(index_run own, std::int64_t total) const override {
        return std::make_shared<rank_share>(ranks_, own, total);
    }
    [[nodiscard]] std::shared_ptr<ghost_exchange> exchange_for(const cut_list& cuts,
                                                               std::span<const std::int64_t> ghosts) const override {
        return std::make_shared<planned_exchange>(plan_ghosts(ranks_, cuts, ghosts));
    }

private:
    mpi::communicator ranks_;
};

} // namespace

std::shared_ptr<const rank_link> link_to(const mpi::communicator& ranks) { return std::make_shared<mpi_link>(ranks); }

} // namespace orime::detail

// The state of a halo is read and set in host steps, because a graph must repeat that at each pass.
#include "core/runtime/api/halo_exchange.hpp"

#include "core/runtime/memory/storage.hpp"

#include <orime/error.hpp>
#include <orime/graph.hpp>

namespace orime::detail {

void set_block(storage& data, std::shared_ptr<const array_block> block) {
    const runtime_lock lock;
    data.block = std::move(block);
}

halo_exchange::halo_exchange(const resolved_loop& work, std::span<const halo_read> reads) : work_(work) {
    const loop_share& share = *work.share;
    for (const std::size_t k : work.kernel->used_arrays()) {
        if (distributed_block(work, k) == nullptr) continue;
        if (distributed_block(work, k)->cuts != share.cuts)
            throw input_error(describe(work, k) + " belongs to a grid or to rows that the ranks share in another way");
        if (share.has_halos) arrays_.push_back(k);
    }
    const auto add = [&](const std::shared_ptr<storage>& data, const direction_set& directions) {
        const auto known = std::ranges::find(transfers_, data, &transfer::data);
        if (known != transfers_.end())
            known->directions |= directions;
        else if (data->block)
            transfers_.push_back({data, data->block, directions});
    };
    for (const std::shared_ptr<storage>& data : share.named) add(storage::holder_of(data), ~direction_set());
    for (const halo_read& read : reads) {
        const std::shared_ptr<storage>& data = work.operands[read.operand].owner;
        // A loop that fills an array does not reach the halo beyond a periodic boundary.
        const bool is_periodic = std::ranges::count(data->block->is_periodic, true) > 0;
        if (share.named.empty() || is_periodic || !read.is_seen)
            add(data, read.directions);
        else if (share.has_halos && std::ranges::count(transfers_, data, &transfer::data) == 0)
            trusted_.push_back(read.operand);
    }
}

index_box halo_exchange::interior() const {
    const loop_share& share = *work_.share;
    if (transfers_.empty()) return share.own;
    const auto is_foreign = [&](const transfer& each) { return each.block->domain != share.domain; };
    return std::ranges::any_of(transfers_, is_foreign) ? box_of_run({}) : share.interior;
}

void halo_exchange::begin() const {
    struct watched {
        std::shared_ptr<storage> data;
        field_set trusted;
        std::string name;
    };
    std::vector<watched> arrays;
    for (const std::size_t k : arrays_) {
        arrays.push_back({work_.operands[k].owner, {}, {}});
        if (std::ranges::count(trusted_, k) > 0)
            arrays.back() = {work_.operands[k].owner, work_.kernel->use_of(k).touched, describe(work_, k)};
    }
    if (!arrays.empty())
        host_step_now([arrays, stale = stale_] {
            const runtime_lock lock;
            stale->clear();
            for (const auto& [data, trusted, name] : arrays)
                if ((stale->emplace_back(storage::holder_of(data)->stale_in_halo) & trusted).any())
                    throw input_error(name + " is read at other points than the loop's own, but its halo has not been "
                                             "exchanged since a loop wrote it; name it in mpi::loop(grid, array), or "
                                             "name no array there");
        });
    for (const auto& [data, block, directions] : transfers_) block->send_halo(data, directions);
}

void halo_exchange::end() const {
    for (const auto& [data, block, directions] : transfers_) block->receive_halo(data, directions);
}

void halo_exchange::note_writes() const {
    struct watched {
        std::shared_ptr<storage> data;
        bool is_refreshed;
        field_set written;
    };
    std::vector<watched> arrays;
    for (const std::size_t k : arrays_) {
        const auto sent = std::ranges::find(transfers_, work_.operands[k].owner, &transfer::data);
        arrays.push_back({work_.operands[k].owner, sent != transfers_.end() && sent->directions.all(),
                          work_.kernel->use_of(k).written});
    }
    std::vector<std::shared_ptr<storage>> refreshed = work_.share->named;
    if (arrays.empty() && refreshed.empty()) return;
    host_step_now([arrays, refreshed, stale = stale_] {
        const runtime_lock lock;
        for (const std::shared_ptr<storage>& data : refreshed) storage::holder_of(data)->stale_in_halo.reset();
        for (std::size_t k = 0; const auto& [data, is_refreshed, written] : arrays) {
            storage::holder_of(data)->stale_in_halo |= is_refreshed ? written : (*stale)[k] | written;
            ++k;
        }
    });
}

} // namespace orime::detail

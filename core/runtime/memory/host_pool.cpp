#include "core/runtime/memory/host_pool.hpp"

#include "core/runtime/process/lock.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/out_of_memory.hpp"

#include <algorithm>
#include <list>

namespace orime::detail {
namespace {

class host_pool {
public:
    std::shared_ptr<void> take(std::size_t bytes) {
        std::list<block> own;
        if (const auto found = std::ranges::find(spares_, bytes, &block::bytes); found != spares_.end()) {
            own.splice(own.end(), spares_, found);
            spare_bytes_ -= bytes;
        } else {
            keep_at_most(most_used_bytes_ - std::min(most_used_bytes_, used_bytes_ + bytes));
            own.push_back({allocate(bytes), bytes});
        }
        used_bytes_ += bytes;
        most_used_bytes_ = std::max(most_used_bytes_, used_bytes_);
        void* const memory = own.front().memory.get();
        return {memory, [this, own = std::move(own)](void*) mutable { give_back(own); }};
    }

private:
    struct block {
        host_block memory;
        std::size_t bytes;
    };

    host_block allocate(std::size_t bytes) {
        try {
            return allocate_host(bytes);
        } catch (const out_of_memory&) {
            keep_at_most(0);
            return allocate_host(bytes);
        }
    }

    /// A block travels in its own node of a list, so that this allocates nothing.
    void give_back(std::list<block>& own) noexcept {
        constexpr std::size_t most_spare_bytes = std::size_t{512} << 20;
        const runtime_lock lock;
        const std::size_t bytes = own.front().bytes;
        used_bytes_ -= bytes;
        if (bytes > most_spare_bytes / 2) return own.clear();
        spare_bytes_ += bytes;
        spares_.splice(spares_.begin(), own);
        keep_at_most(most_spare_bytes);
    }

    void keep_at_most(std::size_t bytes) {
        for (; spare_bytes_ > bytes; spares_.pop_back()) {
            spare_bytes_ -= spares_.back().bytes;
            discard_pages(spares_.back().memory.get(), spares_.back().bytes); // The C library might keep them.
        }
    }

    std::list<block> spares_; ///< The newest comes first.
    std::size_t spare_bytes_ = 0;
    std::size_t used_bytes_ = 0;
    std::size_t most_used_bytes_ = 0;
};

} // namespace

std::shared_ptr<void> allocate_pooled(std::size_t bytes) {
    constexpr std::size_t least_bytes = std::size_t{128} << 10;
    if (bytes < least_bytes) return allocate_host(bytes);
    static auto& pool = *new host_pool; // An array may end in a static destructor.
    return pool.take(bytes);
}

} // namespace orime::detail

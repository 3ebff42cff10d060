#include "core/runtime/cpu/shared_leaves.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

namespace orime::detail {
namespace {

constexpr std::size_t column_bytes = std::size_t{tree::lanes} * tree::partial_bytes;

class lane_runner {
public:
    lane_runner(std::vector<host_launch> fused, native_function function, const traced_kernel& kernel,
                std::vector<kernel_arg> args)
        : fused_(std::move(fused)), function_(function), kernel_(kernel), args_(std::move(args)),
          parts_(to_bits(kernel.result_count())), items_(header_value(args_.data(), header::items)),
          length_(header_value(args_.data(), header::leaf_length)),
          open_(to_bits(header_value(args_.data(), header::leaves))) {}

    [[nodiscard]] std::int64_t size() const {
        const std::int64_t last = header_value(args_.data(), header::leaves) - 1;
        return last * tree::lanes + std::clamp<std::int64_t>(items_ - last * length_, 1, tree::lanes);
    }

    void run(std::int64_t begin, std::int64_t end) {
        const std::int64_t all = size();
        const std::int64_t whole_until = end == all ? header_value(args_.data(), header::leaves) : end / tree::lanes;
        while (begin < end) {
            const std::int64_t leaf = begin / tree::lanes;
            const std::int64_t start = leaf * tree::lanes;
            if (begin == start && leaf < whole_until) {
                const std::int64_t until = fused_.empty() ? whole_until : leaf + 1;
                run_fused(leaf * length_, until * length_);
                function_(args_.data(), leaf, until);
                begin = until * tree::lanes;
            } else {
                const std::int64_t stop = std::min(end, start + tree::lanes);
                run_lanes(leaf, begin - start, stop - begin, std::min<std::int64_t>(tree::lanes, all - start));
                begin = stop;
            }
        }
    }

private:
    /// It has a word for each part of each lane.
    struct open_leaf {
        std::vector<std::uint64_t> words;
        std::atomic<std::int64_t> finished_lanes = 0;
    };

    // A lock would put threads to sleep. The launch would then seem slow, and so be cut into lanes again.
    open_leaf& find_or_open(std::int64_t leaf) {
        open_leaf* found = open_[to_bits(leaf)].load();
        if (found != nullptr) return *found;
        auto made = std::make_unique<open_leaf>();
        made->words.resize(parts_ * tree::lanes);
        for (std::size_t k = 0; k < made->words.size(); ++k) made->words[k] = identity(k % parts_);
        return open_[to_bits(leaf)].compare_exchange_strong(found, made.get()) ? *made.release() : *found;
    }

    void run_fused(std::int64_t first, std::int64_t last) const {
        for (const host_launch& loop : fused_)
            if (first < items_) loop.task(first, std::min(last, items_));
    }

    void run_lanes(std::int64_t leaf, std::int64_t first_lane, std::int64_t lanes, std::int64_t used_lanes) {
        for (std::int64_t first = leaf * length_ + first_lane; first < (leaf + 1) * length_; first += tree::lanes)
            run_fused(first, first + lanes);
        std::vector<std::byte> columns(parts_ * column_bytes);
        std::vector<kernel_arg> own = args_;
        own[header::skipped].bits += to_bits(first_lane);
        own[header::items].bits -= to_bits(first_lane);
        own.back() = {columns.data(), to_bits(lanes)};
        function_(own.data(), leaf, leaf + 1);

        open_leaf& open = find_or_open(leaf);
        for (std::size_t part = 0; part < parts_; ++part)
            for (std::size_t lane = 0; lane < to_bits(lanes); ++lane)
                std::memcpy(&open.words[(to_bits(first_lane) + lane) * parts_ + part],
                            &columns[part * column_bytes + lane * bytes_of(part)], bytes_of(part));
        if (open.finished_lanes.fetch_add(lanes) + lanes < used_lanes) return;
        const std::unique_ptr<open_leaf> finished(open_[to_bits(leaf)].exchange(nullptr));
        join(leaf, finished->words);
    }

    void join(std::int64_t leaf, std::vector<std::uint64_t>& words) const {
        for (std::size_t half = tree::lanes / 2; half > 0; half /= 2)
            for (std::size_t lane = 0; lane < half; ++lane)
                kernel_.code().join(&words[lane * parts_], &words[(lane + half) * parts_]);
        for (std::size_t part = 0; part < parts_; ++part)
            std::memcpy(address<std::byte>(from_end(1, part)) + to_bits(leaf) * bytes_of(part), &words[part],
                        bytes_of(part));
    }

    /// Before the window come the identity, the results and the partial results, each with an argument for each part.
    [[nodiscard]] const kernel_arg& from_end(std::size_t groups, std::size_t part) const {
        return args_[args_.size() - 1 - groups * parts_ + part];
    }
    [[nodiscard]] std::uint64_t identity(std::size_t part) const { return from_end(3, part).bits; }
    [[nodiscard]] std::size_t bytes_of(std::size_t part) const { return ir::size_of(kernel_.results()[part].type); }

    std::vector<host_launch> fused_;
    native_function function_;
    const traced_kernel& kernel_;
    std::vector<kernel_arg> args_;
    std::size_t parts_;
    std::int64_t items_;
    std::int64_t length_;
    std::vector<std::atomic<open_leaf*>> open_; ///< The thread that finishes a leaf frees it.
};

} // namespace

host_launch plan_lanes(std::vector<host_launch> fused, native_function function, const traced_kernel& kernel,
                       std::vector<kernel_arg> args) {
    auto runner = std::make_shared<lane_runner>(std::move(fused), function, kernel, std::move(args));
    const std::int64_t size = runner->size();
    return {.task = [own = std::move(runner)](std::int64_t begin, std::int64_t end) { own->run(begin, end); },
            .size = size,
            .grain = tree::lanes};
}

} // namespace orime::detail

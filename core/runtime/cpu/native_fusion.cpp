#include "core/runtime/cpu/native_fusion.hpp"

#include <algorithm>
#include <span>

namespace orime::detail {

host_launch fuse_in_chunks(std::vector<host_launch> loops, std::int64_t unit) {
    constexpr std::int64_t chunk_items = 2048;
    const std::int64_t size = loops.back().size;
    const bool is_serial = std::ranges::all_of(loops, &host_launch::is_serial);
    const std::int64_t chunk = std::max<std::int64_t>(1, chunk_items / unit);
    auto task = [all = std::move(loops), unit, chunk](std::int64_t begin, std::int64_t end) {
        for (std::int64_t first = begin; first < end; first += chunk) {
            const std::int64_t last = std::min(first + chunk, end);
            for (const host_launch& loop : std::span(all).first(all.size() - 1))
                loop.task(first * unit, std::min(last * unit, loop.size));
            all.back().task(first, last);
        }
    };
    return {std::move(task), size, is_serial};
}

} // namespace orime::detail

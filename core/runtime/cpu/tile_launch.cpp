#include "core/runtime/cpu/tile_launch.hpp"

#include <cstring>

namespace orime::detail {

host_launch plan_tiles(const bound_loop& loop, native_function function, bool is_serial) {
    const tiling tiles = *loop.resolved->piece;
    const auto run = [tiles, function, kernel = loop.kernel, args = loop.args](std::int64_t begin, std::int64_t end) {
        const std::span<const ir::parameter> parts = kernel->results();
        const std::size_t partials = args.size() - 1 - parts.size();
        std::vector<kernel_arg> own = args;
        std::vector<std::uint64_t> leaf(parts.size());
        own[header::leaves].bits = 1;
        own[partials] = {leaf.data()};
        for (std::int64_t tile = begin; tile < end; ++tile) {
            const index_box box = tiles.box_of(tile);
            own[header::items].bits = to_bits(volume_of(box));
            for (int d = 0; d < kernel->rank(); ++d) {
                const std::size_t first = to_bits(header::first(d)), along = to_bits(d);
                own[first].bits = args[first].bits + to_bits(box[along].first - tiles.box[along].first);
                own[to_bits(header::count(d))].bits = to_bits(box[along].size());
            }
            function(own.data(), 0, 1);
            for (std::size_t k = 0; k < parts.size(); ++k) {
                const std::size_t bytes = ir::size_of(parts[k].type);
                std::memcpy(address<std::byte>(args[partials + k]) + to_bits(tile) * bytes, &leaf[k], bytes);
            }
        }
    };
    return {run, tiles.tiles(), is_serial};
}

} // namespace orime::detail

#include "core/layout/cost_model.hpp"

#include "core/layout/layout_check.hpp"
#include "core/layout/streaming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace orime::detail {
namespace {

using motion = ir::index_stride::kind;

/// The sector size: a GPU's cache moves this many bytes for an uncoalesced access.
constexpr std::int64_t sector_bytes = 32;
/// A byte from the cache costs this fraction of a byte from memory.
constexpr double sector_weight = 0.3;
/// With more streams than this in one array, a CPU's prefetchers fall behind, and the cost grows by the penalty.
constexpr std::size_t max_streams = 32;
constexpr double stream_penalty = 1.5;
/// A dimension up to this long is assumed to hold components, which one iteration visits together.
constexpr std::int64_t max_components = 32;
/// Unit stride along a shorter dimension than this says little about the order of accesses.
constexpr std::int64_t min_swept_extent = 16;
/// The trip count assumed for a sequential loop whose bounds depend on data.
constexpr double assumed_trip_count = 16;

/// The numbers that one iteration touches together.
struct access_group {
    std::map<element_index, std::pair<field_set, field_set>> cells; ///< The fields read and written at each index.
    element_index to_neighbour = {}; ///< The distance to the neighbouring iteration's index.
    bool scattered = false;
    double repeats = 1;
};

/// On a CPU, a sequential loop over a long dimension is the innermost loop, so it decides the stride.
void follow_long_loops(ir::access_site& site, const structure& shape, double& repeats) {
    for (std::size_t d = site.indices.size(); d-- > 0;) {
        if (site.indices[d].how != motion::inner || shape.extents[d] <= max_components) continue;
        for (ir::index_stride& other : site.indices)
            if (other.how == motion::contiguous || other.how == motion::scattered) other = {motion::uniform};
        site.indices[d].how = motion::contiguous;
        repeats = static_cast<double>(shape.extents[d]);
        return;
    }
}

void add_site(std::map<std::vector<ir::index_stride>, access_group>& groups, ir::access_site site,
              const structure& shape, device_kind kind) {
    const bool covers_dimension =
        std::ranges::find(site.indices, motion::inner, &ir::index_stride::how) != site.indices.end();
    access_group own{.cells = {}, .repeats = site.in_loop && !covers_dimension ? assumed_trip_count : 1};
    if (kind == device_kind::cpu) follow_long_loops(site, shape, own.repeats);

    std::vector<element_index> cells(1);
    for (std::size_t d = 0; d < site.indices.size(); ++d) {
        ir::index_stride& index = site.indices[d];
        own.scattered |= index.how == motion::scattered;
        own.to_neighbour[d] = index.how == motion::contiguous && shape.extents[d] >= min_swept_extent ? 1 : 0;
        if (index.how == motion::constant)
            for (element_index& cell : cells) cell[d] = index.value;
        if (index.how == motion::inner) {
            const std::int64_t sampled =
                std::clamp<std::int64_t>(max_components / std::ssize(cells), 1, shape.extents[d]);
            own.repeats *= static_cast<double>(shape.extents[d]) / static_cast<double>(sampled);
            for (element_index cell : std::exchange(cells, {}))
                for (; cell[d] < sampled; ++cell[d]) cells.push_back(cell);
        }
        if (index.how == motion::constant || index.how == motion::inner) index = {motion::uniform};
    }
    if (!own.scattered && own.to_neighbour == element_index{})
        return; // All neighbours share this access, so it is free.

    access_group& group = groups.try_emplace(site.indices, own).first->second;
    for (const element_index& cell : cells) {
        group.cells[cell].first |= site.read;
        group.cells[cell].second |= site.written;
    }
}

/// The memory charged to one iteration: whole cache lines, or its shares of them. Each is a size, and an offset in
/// units of that size.
using line_shares = std::set<std::pair<std::int64_t, std::int64_t>>;

std::size_t count_streams(const line_shares& fetched) {
    constexpr std::int64_t page_bytes = 4096;
    std::set<std::int64_t> pages;
    for (const auto& [size, number] : fetched) pages.insert(size * number / page_bytes);
    return pages.size();
}

double cost_of(const access_group& group, const structure& shape, const arrangement& layout, device_kind kind) {
    line_shares fetched;
    line_shares written_back;
    std::int64_t sectors = 0;
    for (const auto& [cell, fields] : group.cells) {
        element_index neighbour = cell;
        for (std::size_t d = 0; d < cell.size(); ++d) neighbour[d] += group.to_neighbour[d];
        for (const std::size_t field : field_indices(fields.first | fields.second)) {
            const std::int64_t offset = offset_of(layout, shape, cell, field);
            const std::int64_t stride = offset_of(layout, shape, neighbour, field) - offset;
            const std::int64_t size = group.scattered ? line_bytes : std::min(stride, line_bytes);
            fetched.emplace(size, offset / size);
            if (fields.second[field]) written_back.emplace(size, offset / size);
            sectors += std::min(size, sector_bytes) * (fields.first[field] && fields.second[field] ? 2 : 1);
        }
    }
    double bytes = kind == device_kind::gpu ? sector_weight * static_cast<double>(sectors) : 0;
    for (const line_shares* moved : {&fetched, &written_back})
        for (const auto& piece : *moved) bytes += static_cast<double>(piece.first);
    if (kind == device_kind::cpu && !group.scattered && count_streams(fetched) > max_streams) bytes *= stream_penalty;
    return bytes * group.repeats;
}

} // namespace

std::vector<arrangement> candidate_layouts(const structure& shape) {
    std::vector<arrangement> all;
    const auto add = [&](arrangement layout) {
        for (const bool split : {false, true}) {
            layout.split = split && shape.element->fields.size() > 1;
            if (std::ranges::find(all, layout) == all.end()) all.push_back(layout);
        }
    };
    add(as_declared);
    for (std::ptrdiff_t d = 0; d < shape.rank; ++d) {
        arrangement fastest;
        arrangement slowest;
        std::rotate(fastest.order.begin() + d, fastest.order.begin() + d + 1, fastest.order.begin() + shape.rank);
        std::rotate(slowest.order.begin(), slowest.order.begin() + d, slowest.order.begin() + d + 1);
        add(fastest);
        add(slowest);
    }
    return all;
}

double access_cost(const ir::access_pattern& pattern, const structure& shape, const arrangement& layout,
                   device_kind kind) {
    std::map<std::vector<ir::index_stride>, access_group> groups;
    for (const ir::access_site& site : pattern) add_site(groups, site, shape, kind);
    double bytes = 0;
    for (const auto& entry : groups) bytes += cost_of(entry.second, shape, layout, kind);
    return bytes;
}

// Besides the read and the write, a CPU pays for page faults, and a GPU for one uncoalesced side and for driver calls.
double conversion_cost(const structure& shape, device_kind kind) {
    const auto bytes = static_cast<double>(bytes_in_layout(as_declared, shape));
    return kind == device_kind::gpu ? 4 * bytes + 8e6 : 5 * bytes;
}

std::string describe(const ir::access_pattern& pattern, const structure& shape) {
    field_set touched;
    bool gathers = false;
    std::string along;
    for (const ir::access_site& site : pattern) {
        touched |= site.read | site.written;
        for (std::size_t d = 0; d < site.indices.size(); ++d) {
            gathers |= site.indices[d].how == motion::scattered;
            if (site.indices[d].how == motion::contiguous && shape.rank > 1)
                along = fmt::format(" along dimension {}", d);
        }
    }
    const std::string what = shape.element->is_record
                                 ? fmt::format("{} of {} fields", touched.count(), shape.element->fields.size())
                                 : "elements";
    return gathers ? "gathers " + what : "takes " + what + " in order" + along;
}

} // namespace orime::detail

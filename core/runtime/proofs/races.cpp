// Finds races. For each element that a few sample iterations access, the strides of each store predict an iteration
// that might write it. Computing that iteration's indices then confirms or clears the race.
#include "core/runtime/proofs/refusals.hpp"

#include <fmt/format.h>

#include <numeric>

namespace orime::detail {
namespace {

using point = footprint::point;

/// Returns the access's offset in bytes from the start of its argument, in the declared layout.
std::optional<std::int64_t> offset_of(const footprint& launch, const ir::reached_element& found) {
    const std::optional<std::int64_t> position = launch.position_of(found);
    if (!found.is_certain || !position || !found.access->field) return {};
    const std::size_t k = launch.operand_of(*found.access);
    const element_type* element = parameter_of(launch.work(), k).element;
    return *position * element_bytes(launch.work(), k) +
           (element == nullptr ? 0 : element->fields[*found.access->field].place.declared);
}

std::optional<std::int64_t> offset_among(const footprint& launch, std::span<const ir::reached_element> reached,
                                         const ir::array_access* access) {
    const auto found = std::ranges::lower_bound(reached, access, {}, &ir::reached_element::access);
    return found == reached.end() || found->access != access ? std::nullopt : offset_of(launch, *found);
}

/// Models a store by its offset and strides around one point.
struct strided_store {
    const ir::array_access* access;
    point origin;
    std::int64_t offset;
    point strides = {};
};

std::vector<strided_store> find_stores(const footprint& launch) {
    constexpr std::size_t most_stores = 16; // The search is quadratic.
    const point origin = launch.centre();
    std::vector<strided_store> stores;
    for (const ir::reached_element& found : launch.at(origin))
        if (const auto offset = offset_of(launch, found);
            offset && found.access->op == opcode::store && stores.size() < most_stores)
            stores.push_back({found.access, origin, *offset});
    for (std::size_t d = 0; d < footprint::dimensions && !stores.empty(); ++d) {
        if (origin[d] == 0) continue;
        point before = origin;
        --before[d];
        const std::vector<ir::reached_element> reached = launch.at(before);
        for (strided_store& store : stores)
            store.strides[d] = store.offset - offset_among(launch, reached, store.access).value_or(store.offset);
    }
    return stores;
}

/// Returns a point, other than `other` if possible, at which the store would hit this offset if its strides held.
std::optional<point> guess_writer(const strided_store& store, std::int64_t offset, const point& counts,
                                  const point& other) {
    std::array<std::size_t, footprint::dimensions> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, std::greater{}, [&](std::size_t d) { return std::abs(store.strides[d]); });
    // Counting from the corner with the lowest offset makes each dimension a digit of what remains.
    std::int64_t rest = offset - store.offset;
    for (const std::size_t d : order) {
        const std::int64_t loops = store.origin[d] - (store.strides[d] < 0 ? counts[d] - 1 : 0);
        std::int64_t bytes = 0;
        if (__builtin_mul_overflow(loops, store.strides[d], &bytes) || __builtin_add_overflow(rest, bytes, &rest))
            return {};
    }
    if (rest < 0) return {};
    point writer{};
    for (const std::size_t d : order) {
        const std::int64_t stride = std::abs(store.strides[d]);
        const std::int64_t digit = stride == 0 ? (other[d] + 1) % counts[d] : std::min(rest / stride, counts[d] - 1);
        writer[d] = store.strides[d] < 0 ? counts[d] - 1 - digit : digit;
        rest -= digit * stride;
    }
    return rest == 0 ? std::optional(writer) : std::nullopt;
}

void refuse_race_on(const footprint& launch, const point& where, const ir::reached_element& found,
                    const strided_store& store) {
    const resolved_loop& work = launch.work();
    const std::size_t own = launch.operand_of(*found.access);
    const std::size_t written = launch.operand_of(*store.access);
    // Two stores through one argument may well be of one value, as when a symmetric matrix is filled.
    if (own == written && found.access->op != opcode::load) return;
    const std::optional<std::int64_t> offset = offset_of(launch, found);
    const auto distance = own == written ? 0 : distance_between(work.operands[written], work.operands[own]);
    if (!offset || !distance) return;
    const std::optional<point> writer = guess_writer(store, *distance + *offset, launch.counts(), where);
    if (!writer || std::equal(where.begin(), where.begin() + max_loop_rank, writer->begin()) ||
        offset_among(launch, launch.at(*writer), store.access) != *distance + *offset)
        return;
    throw input_error(fmt::format(
        "{} {} {} in {}, and {} writes it too{}: they race; use a second array, an atomic or a reduction, or "
        ".sequential() if the iterations are meant to run in order",
        describe(work), verb_of(*found.access), launch.describe(found), launch.describe(where),
        launch.describe(*writer),
        own == written ? ""
                       : fmt::format(", through {}, which overlaps it", launch.describe({store.access, {}, true}))));
}

} // namespace

void refuse_race(const footprint& launch) {
    if (launch.work().spread.sequential) return;
    const std::vector<strided_store> stores = find_stores(launch);
    if (stores.empty()) return;
    std::vector<point> samples = launch.corners();
    samples.push_back(launch.centre());
    for (const point& where : samples)
        for (const ir::reached_element& found : launch.at(where))
            for (const strided_store& store : stores) refuse_race_on(launch, where, found, store);
}

} // namespace orime::detail

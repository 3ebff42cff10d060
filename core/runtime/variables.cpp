#include "core/runtime/variables.hpp"

#include "core/runtime/operands.hpp"
#include "core/runtime/storage.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

bool has_shape_of(const storage& contents, const step& work, std::size_t k) {
    const ir::parameter& use = parameter_of(work, k);
    if (use.element != nullptr)
        return std::ranges::equal(extents_in(contents.shape()),
                                  std::span(work.operands).subspan(k + first_extent(use), to_bits(use.rank)), {},
                                  to_bits<std::int64_t>, &operand::bits);
    const std::size_t count = work.operands[k + 1].bits;
    // A copy takes an array as whole words.
    return count * ir::size_of(use.type) == contents.bytes() || (work.follows_data && count == contents.words());
}

[[noreturn]] void refuse_resized(const step& work, std::size_t k) {
    throw input_error(fmt::format("{} has been resized, or its contents moved away, since .with(...) was given it; "
                                  "make the loop, or record the graph, anew",
                                  describe(work, k)));
}

} // namespace

std::optional<step> follow_variables(const step& work) {
    std::optional<step> moved;
    const auto in_copy = [&](std::size_t k) -> operand& { return (moved ? *moved : moved.emplace(work)).operands[k]; };
    for (const std::size_t k : work.code->traced->arrays()) {
        const operand& given = work.operands[k];
        if (given.container) {
            const allocation now = given.container.held();
            if (now.size != given.bits) refuse_resized(work, k);
            if (now.data != given.host) in_copy(k).host = now.data;
        } else if (given.owner && given.owner->has_been_moved()) {
            const std::shared_ptr<storage>& contents = storage::holder_of(given.owner);
            // An array that has been moved from is empty, and may be passed as that.
            if (contents != given.owner) in_copy(k).owner = elements_seen(work, k) == 0 ? nullptr : contents;
            if (!has_shape_of(*contents, work, k) && (contents == given.owner || elements_seen(work, k) > 0))
                refuse_resized(work, k);
        }
    }
    return moved;
}

exchange follow_variables(const exchange& both) {
    exchange now{storage::holder_of(both.a), storage::holder_of(both.b)};
    if (now.a->shape().extents != now.b->shape().extents)
        throw input_error("a graph swaps two arrays, one of which has since been resized; record it anew");
    return now;
}

} // namespace orime::detail

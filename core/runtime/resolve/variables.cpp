#include "core/runtime/resolve/variables.hpp"

#include "core/runtime/memory/storage.hpp"

#include <fmt/format.h>

namespace orime::detail {
namespace {

bool has_shape_of(const storage& contents, const resolved_loop& work, std::size_t k) {
    const ir::parameter& use = parameter_of(work, k);
    if (use.element != nullptr)
        return std::ranges::equal(extents_in(contents.shape()),
                                  std::span(work.operands).subspan(k + first_extent(use), to_bits(use.rank)), {},
                                  to_bits<std::int64_t>, &operand::bits);
    const std::size_t count = work.operands[k + 1].bits;
    // The loop that copies an array sees it as whole 64-bit words.
    return count * ir::size_of(use.type) == contents.bytes() || (work.follows_data && count == contents.words());
}

[[noreturn]] void refuse_resized(const resolved_loop& work, std::size_t k) {
    throw input_error(fmt::format("{} has been resized, or its contents moved away, since .with(...) was given it; "
                                  "make the loop, or record the graph, anew",
                                  describe(work, k)));
}

} // namespace

void follow_variables(resolved_loop& work) {
    for (const std::size_t k : work.kernel->arrays()) {
        operand& given = work.operands[k];
        if (given.container) {
            const allocation now = given.container.held();
            if (now.size != given.bits) refuse_resized(work, k);
            given.host = now.data;
        } else if (given.owner && given.owner->has_been_moved()) {
            const std::shared_ptr<storage> contents = storage::holder_of(given.owner);
            // An array that has been moved from is empty, and may be passed as an empty array.
            if (contents != given.owner && elements_seen(work, k) == 0)
                given.owner = nullptr;
            else if (has_shape_of(*contents, work, k))
                given.owner = contents;
            else
                refuse_resized(work, k);
        }
    }
}

} // namespace orime::detail

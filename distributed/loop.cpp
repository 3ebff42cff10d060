#include <orime/error.hpp>
#include <orime/mpi/loop.hpp>

#include <fmt/format.h>

namespace orime::detail {

void require_same_domain(const distribution& one, const distribution& other, const char* action) {
    if (&one != &other)
        throw input_error(fmt::format("{} was given an array that belongs to another grid or other rows", action));
}

std::uint64_t hash_of_cuts(const distribution& where) {
    const auto bytes = std::as_bytes(std::span(where.elements));
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

loop_request request_over(const distribution& where, std::shared_ptr<const loop_share> share) {
    loop_request work{.device = access::state(where.halo->target), .share = std::move(share)};
    for (std::size_t d = 0; d < where.extents.size(); ++d)
        work.extents[d] = {where.border, where.extents[d] - where.border};
    return work;
}

} // namespace orime::detail

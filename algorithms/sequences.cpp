// The compiled parts of copy_if and inclusive_scan, and the checks that all algorithms share.
#include "algorithms/limits.hpp"

#include <orime/algorithm.hpp>

namespace orime::detail {

bool share_memory(const operand& a, const operand& b) {
    if (a.owner || b.owner) return a.owner == b.owner;
    const auto first = [](const operand& given) { return reinterpret_cast<std::uintptr_t>(given.host); };
    return a.bits > 0 && b.bits > 0 && a.foreign == b.foreign && first(a) < first(b) + b.bits &&
           first(b) < first(a) + a.bits;
}

void require_same_length(const char* algorithm, const char* one, std::int64_t length, const char* other,
                         std::int64_t other_length) {
    if (length != other_length)
        throw input_error(
            fmt::format("orime::{}: there are {} {}, but {} {}", algorithm, length, one, other_length, other));
}

array<std::uint32_t> positions_of_set(const site& where, const array<bool>& flags, std::int64_t room) {
    require_fewer_than_two_to_the(32, "copy_if", "items", flags.size());
    const row_loop each = loop_at(where, flags.size(), "copy_if");
    array<std::uint32_t> before(flags.size());
    const std::int64_t count =
        each.with(flags).exclusive_scan(before, unvectorised([](auto i, auto flags) { return flags[i]; })).get();
    if (count > room)
        throw input_error(
            fmt::format("orime::copy_if: {} items are kept, but the output has room for {}", count, room));
    array<std::uint32_t> positions(count);
    each.with(flags, std::as_const(before), positions)
        .run(unvectorised([](auto i, auto flags, auto before, auto positions) {
            when(flags[i], [&] { positions[before[i]] = cast<std::uint32_t>(i); });
        }));
    return positions;
}

template <scan_number T>
void scan_row(const site& where, const raw_row<const T>& values, const raw_row<T>& sums) {
    loop_at(where, values.size(), "inclusive_scan").with(values).inclusive_scan(sums, element_of_row{});
}

template void scan_row(const site&, const raw_row<const float>&, const raw_row<float>&);
template void scan_row(const site&, const raw_row<const double>&, const raw_row<double>&);
template void scan_row(const site&, const raw_row<const std::uint32_t>&, const raw_row<std::uint32_t>&);
template void scan_row(const site&, const raw_row<const std::uint64_t>&, const raw_row<std::uint64_t>&);

} // namespace orime::detail

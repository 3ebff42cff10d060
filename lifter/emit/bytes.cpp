#include "lifter/emit/bytes.hpp"

namespace orime::lifter {

value_id extract(writer& out, std::span<const piece> pieces, std::int64_t offset, std::int64_t bytes,
                 number_type type) {
    value_id joined = no_value;
    for (const piece& next : pieces) {
        if (next.offset == offset && next.bytes == bytes) return out.reinterpret(next.value, type);
        const std::int64_t first = std::max(offset, next.offset);
        const std::int64_t last = std::min(offset + bytes, next.offset + next.bytes);
        if (first >= last) continue;
        value_id bits = out.convert(out.reinterpret(next.value, ir::unsigned_type(ir::size_of(out.type(next.value)))),
                                    number_type::u64);
        if (first > next.offset) bits = out.apply(op::shift_right, bits, out.index(8 * (first - next.offset)));
        if (last < next.offset + next.bytes)
            bits = out.apply(op::bit_and, bits, out.index((std::int64_t{1} << 8 * (last - first)) - 1));
        if (first > offset) bits = out.apply(op::shift_left, bits, out.index(8 * (first - offset)));
        joined = joined == no_value ? bits : out.apply(op::bit_or, joined, bits);
    }
    return out.reinterpret(out.convert(out.or_zero(joined), ir::unsigned_type(ir::size_of(type))), type);
}

} // namespace orime::lifter

// Writes the kernel that copies an array between two layouts. Each lane takes one element at a time.
#include "core/lowering/layouts.hpp"
#include "core/lowering/writer.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

namespace orime::detail {
namespace {

class side_writer {
public:
    side_writer(kernel_writer& writer, const conversion_side& side, int first_arg)
        : side_(side),
          array_(writer.array(
              first_arg, {.kind = parameter_kind::array, .type = number_type::u8, .no_alias = true, .bytewise = true})),
          first_(writer.header_field(first_arg + 1)) {
        for (int d = 0; d < side.rank; ++d) {
            const auto field = [&](int group) {
                return writer.header_field(first_arg + 2 + group * max_array_rank + d);
            };
            extents_.push_back(field(0));
            origin_.push_back(side.is_section ? field(1) : index_value(0));
            lengths_.push_back(field(side.is_section ? 2 : 0));
        }
    }

    [[nodiscard]] std::vector<index_value> index_of(const index_value& item) const {
        std::vector<index_value> index(extents_.size());
        auto rest = cast<std::uint64_t>(first_ + item);
        for (std::size_t d = index.size() - 1; d > 0; --d) {
            index[d] = origin_[d] + rest % cast<std::uint64_t>(lengths_[d]);
            rest /= cast<std::uint64_t>(lengths_[d]);
        }
        index[0] = origin_[0] + rest;
        return index;
    }

    /// Emits a load or, if a value is given, a store.
    value_id access(const std::vector<index_value>& index, std::size_t which, value_id value = no_value) const {
        const field_type& field = side_.element->fields[which];
        const index_value offset = field_offset(side_.layout, side_.element->size, index, extents_,
                                                {field.place.size, field.place.declared, field.place.packed});
        // Fields move as integers, so that every bit survives and a device without doubles can copy them.
        return ir::builder::active().append({value == no_value ? opcode::load : opcode::store,
                                             ir::unsigned_type(ir::size_of(field.type)),
                                             {offset.id(), value, no_value},
                                             static_cast<std::uint64_t>(array_)});
    }

private:
    const conversion_side& side_;
    int array_;
    index_value first_;
    std::vector<index_value> extents_;
    std::vector<index_value> origin_;
    std::vector<index_value> lengths_;
};

} // namespace

void write_conversion(kernel_writer& writer, const kernel_key& key) {
    const side_writer source(writer, key.sides[0], 0);
    const side_writer target(writer, key.sides[1], conversion_side::args);
    const index_value count = writer.header_field(2 * conversion_side::args);
    const index_value first = builtin(opcode::group) * group_lanes + builtin(opcode::lane);
    for (const auto item : range(first, count, builtin(opcode::group_count) * group_lanes)) {
        const std::vector<index_value> from = source.index_of(item);
        const std::vector<index_value> to = target.index_of(item);
        // Batches keep several loads in flight, and put the stores to one cache line next to each other.
        constexpr std::size_t batch = 16;
        for (std::size_t begin = 0; begin < key.fields.size(); begin += batch) {
            const auto fields = std::span(key.fields).subspan(begin, std::min(batch, key.fields.size() - begin));
            value_list values;
            for (const std::size_t field : fields) values.push_back(source.access(from, field));
            for (std::size_t k = 0; k < fields.size(); ++k) static_cast<void>(target.access(to, fields[k], values[k]));
        }
    }
}

} // namespace orime::detail

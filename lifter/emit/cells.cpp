#include "lifter/emit/cells.hpp"

#include "lifter/emit/bytes.hpp"
#include "lifter/llvm/location.hpp"

namespace orime::lifter {
namespace {

std::int64_t floor_div(std::int64_t a, std::int64_t b) { return (a - floor_mod(a, b)) / b; }

/// Returns the quotient and the remainder, which is never negative.
std::pair<value_id, value_id> divide_down(writer& out, value_id a, value_id b) {
    const value_id rest = out.apply(op::remainder, a, b);
    const value_id is_negative = out.compare(op::less, rest, out.index(0));
    return {out.apply(op::subtract, out.apply(op::divide, a, b), is_negative),
            out.select(is_negative, out.sum(rest, b), rest)};
}

} // namespace

cells::cells(emission& state, llvm::value pointer, std::size_t target)
    : state_(state), out_(state.out), pointer_(pointer), target_(state.facts.pointers.targets_of(pointer)[target]),
      place_(state.of(pointer).places[target]), root_(state.facts.pointers.roots()[target_.root]),
      shape_(state.facts.shapes[target_.root]) {}

bool cells::is_shared_and_written() const {
    if (shape_.writes.empty()) return false;
    const auto own = state_.arrays.find(target_.root);
    return root_.base >= 0 ||
           (own != state_.arrays.end() && out_.code().parameters[own->second].kind == parameter_kind::shared);
}

std::vector<lifted_field> cells::covering(std::int64_t offset, std::int64_t bytes) const {
    target start = target_;
    start.offset += offset;
    const std::int64_t first = sample_offset(start, shape_.element_bytes);
    std::vector<lifted_field> found;
    for (std::int64_t element = 0; element < first + bytes; element += shape_.element_bytes)
        for (const lifted_field& field : shape_.fields)
            if (const std::int64_t at = element + field.offset - first; at < bytes && at + bytes_of(field.type) > 0)
                found.push_back({offset + at, field.type});
    return found;
}

value_id cells::load(std::int64_t offset, std::int64_t bytes, number_type type) {
    if (shape_.how == holding::host_numbers) {
        host_values& host = state_.facts.host;
        const host_id address = host.moved(*state_.facts.pointers.host_address(pointer_, target_), offset);
        return state_.captures.number(host.load(address, bytes, true), type, state_.facts.pointers.name_of(pointer_));
    }
    std::vector<piece> pieces;
    for (const lifted_field& cell : covering(offset, bytes))
        pieces.push_back({cell.offset, bytes_of(cell.type), read(cell)});
    return extract(out_, pieces, offset, bytes, type);
}

void cells::store(std::int64_t offset, std::int64_t bytes, const byte_source& source) {
    std::vector<std::pair<lifted_field, value_id>> changes;
    for (const lifted_field& cell : covering(offset, bytes)) {
        const std::int64_t size = bytes_of(cell.type);
        const std::int64_t first = std::max(offset, cell.offset);
        const std::int64_t last = std::min(offset + bytes, cell.offset + size);
        if (last - first == size) {
            changes.emplace_back(cell, source(first - offset, size, cell.type));
            continue;
        }
        const std::array old{piece{cell.offset, size, read(cell)}};
        const auto kept = [&](std::int64_t from, std::int64_t to) {
            return piece{from, to - from, extract(out_, old, from, to - from, number_type::u64)};
        };
        const number_type part = ir::unsigned_type(std::bit_ceil(detail::to_bits(last - first)));
        const std::array pieces{kept(cell.offset, first),
                                piece{first, last - first, source(first - offset, last - first, part)},
                                kept(last, cell.offset + size)};
        changes.emplace_back(cell, extract(out_, pieces, cell.offset, size, cell.type));
    }
    for (const auto& [cell, given] : changes) write(cell, given);
}

value_id cells::update(detail::atomic_kind kind, value_id operand, value_id expected) {
    const std::int64_t bytes = bytes_of(out_.type(operand));
    if (!is_shared_and_written())
        throw refusal(state_.current, "make an atomic update of its own variable",
                      "use a plain operation, or an element of an array");
    const std::vector<lifted_field> found = covering(0, bytes);
    if (bytes < 4 || found.size() != 1 || bytes_of(found[0].type) != bytes)
        throw refusal(state_.current, "make an atomic update of anything but one number of 32 or 64 bits",
                      "widen the array's elements");
    ir::statement access = access_to(found[0]);
    return out_.append({op::atomic,
                        out_.type(operand),
                        {access.operands[0], operand, expected},
                        access.immediate,
                        static_cast<std::uint8_t>(kind)});
}

void cells::for_each_variable(const lifted_field& cell, const std::function<void(value_id, value_id)>& use) {
    for (std::size_t k = 0; k < shape_.fields.size(); ++k) {
        const std::int64_t distance = shape_.fields[k].offset - target_.offset - cell.offset;
        const bool is_known = place_.inner == no_value;
        if (bytes_of(shape_.fields[k].type) != bytes_of(cell.type) ||
            (is_known ? distance : distance % target_.stride) != 0)
            continue;
        const value_id variable = root_.kind == root_kind::scalar
                                      ? out_.parameter(state_.captures.of_root(target_.root).parameter + k)
                                      : state_.fields.at(target_.root)[k];
        use(is_known ? no_value : out_.compare(op::equal, place_.inner, out_.index(distance)), variable);
    }
}

value_id cells::read(const lifted_field& cell) {
    if (shape_.how != holding::variables) return out_.append(access_to(cell));
    value_id found = out_.constant(cell.type, 0);
    for_each_variable(cell, [&](value_id condition, value_id variable) {
        const value_id now = out_.reinterpret(out_.emit(op::copy, out_.type(variable), variable), cell.type);
        found = condition == no_value ? now : out_.select(condition, now, found);
    });
    return found;
}

void cells::write(const lifted_field& cell, value_id given) {
    if (shape_.how != holding::variables) {
        ir::statement access = access_to(cell);
        access.op = op::store;
        access.operands[1] = given;
        out_.append(access);
        return;
    }
    for_each_variable(cell, [&](value_id condition, value_id variable) {
        const value_id next = out_.reinterpret(given, out_.type(variable));
        out_.assign(variable, condition == no_value ? next : out_.select(condition, next, variable));
    });
}

value_id cells::subscripts(const detail::capture& array, value_id index, bool may_leave_row) {
    std::vector<value_id> indices = place_.outer;
    indices.push_back(index);
    for (std::size_t d = indices.size() - 1; d > 0 && may_leave_row; --d) {
        const auto [carry, rest] = divide_down(out_, indices[d], out_.parameter(array.extent_parameter() + d));
        indices[d] = rest;
        indices[d - 1] = out_.sum(indices[d - 1], carry);
    }
    value_id where = no_value;
    for (const value_id next : indices)
        where = out_.append({op::subscript, number_type::i64, {where, next, no_value}, array.parameter});
    return where;
}

ir::statement cells::access_to(const lifted_field& cell) {
    const std::int64_t element = shape_.element_bytes;
    const std::int64_t offset = target_.offset + cell.offset;
    const std::optional<window> inside = place_.inner == no_value ? std::nullopt : window_in_element(target_, element);
    const std::int64_t skipped = floor_div(inside ? inside->offset : offset, element);
    value_id index = out_.moved(place_.index, skipped);
    if (root_.base < 0)
        return {op::load, cell.type, {out_.or_zero(index), no_value, no_value}, state_.arrays.at(target_.root)};

    ir::statement field{
        .op = op::field, .type = number_type::i64, .immediate = detail::to_bits(offset - skipped * element)};
    const bool carries = place_.inner != no_value && !inside;
    if (place_.inner != no_value) {
        field.operands[2] = out_.moved(place_.inner, offset - skipped * element);
        const std::int64_t low = inside ? floor_mod(inside->offset, element) : 0;
        field.immediate = detail::to_bits(low | (inside ? low + inside->bytes : element) << 32);
    }
    if (carries) {
        const auto [carry, rest] = divide_down(out_, field.operands[2], out_.index(element));
        index = out_.sum(index, carry);
        field.operands[2] = rest;
    }
    const detail::capture& array = state_.captures.of_root(target_.root);
    if (array.kind == detail::capture_kind::pointer)
        index = out_.sum(index, out_.parameter(array.distance_parameter()));
    index = out_.or_zero(index);
    if (array.is_structured()) {
        field.operands[0] = subscripts(array, index, skipped != 0 || carries || (target_.stride != 0 && !inside));
        index = out_.append(field);
    }
    return {op::load, cell.type, {index, no_value, no_value}, array.parameter};
}

} // namespace orime::lifter

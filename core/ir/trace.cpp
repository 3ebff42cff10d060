// Implements the functions of orime::detail::trace, which pass each operation on to this thread's builder.
#include "core/ir/builder.hpp"
#include "core/ir/conditions.hpp"
#include "core/ir/purity.hpp"

#include <orime/error.hpp>

#include <fmt/format.h>

namespace orime::detail::trace {

using ir::builder;

namespace {

void refuse_store_to_copy(const ir::statement& place) {
    if (place.op == opcode::element && place.operands[1] != no_value)
        throw kernel_error("it changes a record that was taken by value, as in auto r = p[i] or through a parameter "
                           "auto r; to change the element write auto& r, and for a copy to change write "
                           "auto r = orime::load(p[i])");
}

} // namespace

value_id emit(opcode op, number_type type, value_id a, value_id b, value_id c) {
    return builder::active().append({op, type, {a, b, c}});
}

value_id constant(number_type type, std::uint64_t bits) {
    return builder::active().append({.op = opcode::constant, .type = type, .immediate = bits});
}

value_id call(device_function which, number_type type, value_id a, value_id b) {
    return builder::active().append(
        {opcode::device_function, type, {a, b, no_value}, static_cast<std::uint64_t>(which)});
}

value_id parameter(parameter_kind kind, number_type type) {
    const auto which = static_cast<std::uint64_t>(builder::active().declare({kind, type}));
    return builder::active().append({.op = opcode::parameter, .type = type, .immediate = which});
}

int array_parameter(number_type type) { return builder::active().declare({parameter_kind::array, type}); }

value_id element(int array, value_id index) {
    const auto which = static_cast<std::size_t>(array);
    const number_type type = builder::active().code().parameters.at(which).type;
    return builder::active().append({opcode::element, type, {index, no_value, no_value}, which});
}

int structured_parameter(const element_type* element, int rank, const arrangement& on_cpu) {
    const int array = builder::active().declare({.kind = parameter_kind::array,
                                                 .type = number_type::u8,
                                                 .element = element,
                                                 .rank = rank,
                                                 .has_dynamic_layout = on_cpu.is_automatic,
                                                 .native_layout = on_cpu.is_automatic ? arrangement{} : on_cpu});
    for (int k = 1; k < structured_operands::extents; ++k)
        builder::active().declare({parameter_kind::number, number_type::i64});
    return array;
}

value_id subscript(int array, value_id earlier, value_id index) {
    return builder::active().append(
        {opcode::subscript, number_type::i64, {earlier, index, no_value}, static_cast<std::uint64_t>(array)});
}

value_id field(int array, value_id where, std::int64_t which, value_id ordinal, value_id offset) {
    const auto parameter = static_cast<std::size_t>(array);
    const auto number = static_cast<std::size_t>(which);
    const number_type type = builder::active().code().parameters.at(parameter).element->fields.at(number).type;
    const value_id index =
        builder::active().append({opcode::field, number_type::i64, {where, ordinal, offset}, number});
    return builder::active().append({opcode::element, type, {index, no_value, no_value}, parameter});
}

value_id copy_point() { return constant(number_type::boolean, 0); }

value_id copied_element(value_id element, value_id copied) {
    ir::statement place = builder::active().definition(element);
    if (place.operands[1] != no_value) return element; // A copy of a copy holds the values of the first copy.
    place.operands[1] = copied;
    return builder::active().append(place);
}

void require_subscript(std::int64_t k, std::int64_t length) {
    if (k < 0 || k >= length) throw kernel_error(fmt::format("it takes item {} of a record's array of {}", k, length));
}

int internal_array(parameter_kind kind, number_type type, std::int64_t length) {
    return builder::active().declare_internal({.kind = kind, .type = type, .length = length});
}

int table(number_type type, std::span<const std::byte> contents) {
    const std::size_t size = ir::size_of(type);
    ir::parameter made{
        .kind = parameter_kind::table, .type = type, .length = std::ssize(contents) / std::int64_t(size)};
    for (std::size_t offset = 0; offset < contents.size(); offset += size)
        std::memcpy(&made.contents.emplace_back(), &contents[offset], size);
    const std::string_view bytes(reinterpret_cast<const char*>(contents.data()), contents.size());
    return builder::active().declare_internal(made, std::hash<std::string_view>{}(bytes));
}

value_id gang_lane(int dimension) {
    return builder::active().append(
        {.op = opcode::gang_lane, .type = number_type::i64, .immediate = static_cast<std::uint64_t>(dimension)});
}

void mark_per_lane(value_id variable) { builder::active().mark(variable, ir::per_lane_mark); }

void mark_register_only(value_id variable) { builder::active().mark(variable, ir::register_only_mark); }

value_id atomic(atomic_kind kind, number_type type, value_id target, value_id value, value_id expected) {
    const ir::statement place = builder::active().definition(target);
    if (place.op != opcode::element ||
        builder::active().code().parameters.at(place.immediate).kind == parameter_kind::local)
        throw kernel_error("an atomic needs an element of an argument or of a shared array, as in "
                           "orime::atomic_add(x[k], 1), and not a variable");
    refuse_store_to_copy(place);
    return builder::active().append(
        {opcode::atomic, type, {target, value, expected}, place.immediate, static_cast<std::uint8_t>(kind)});
}

value_id read(value_id source, number_type type) {
    const ir::statement origin = builder::active().definition(source);
    if (origin.op == opcode::element)
        source = builder::active().append(
            {opcode::load, origin.type, {source, origin.operands[1], no_value}, origin.immediate});
    return origin.type == type ? source : emit(opcode::convert, type, source);
}

value_id promote(value_id condition, number_type type) {
    return builder::active().append({opcode::convert, type, {condition, no_value, no_value}, 0, ir::promoted_mark});
}

void write(value_id target, value_id source) {
    const ir::statement origin = builder::active().definition(target);
    refuse_store_to_copy(origin);
    const bool in_array = origin.op == opcode::element;
    builder::active().append({in_array ? opcode::store : opcode::assign,
                              origin.type,
                              {target, source, no_value},
                              in_array ? origin.immediate : 0});
}

void note_enum() { builder::active().note_enum(); }

void* allocate_reference(std::size_t bytes, std::size_t alignment) {
    return builder::active().allocate_reference(bytes, alignment);
}

void note_kernel(const void* code) { builder::active().note_kernel(code); }

bool continue_body(value_id opener, int runs) { return builder::active().continue_body(opener, runs); }

void note_early_exit() noexcept { builder::note_early_exit(); }

} // namespace orime::detail::trace

bool orime::detail::ir::is_tracer_function(const void* function) {
    using namespace trace;
    const auto is_any = [function](auto*... known) {
        return (... || (reinterpret_cast<const void*>(known) == function));
    };
    return is_any(emit, constant, call, trace::parameter, trace::element, subscript, field, copy_point, copied_element,
                  require_subscript, internal_array, table, gang_lane, mark_per_lane, mark_register_only, atomic,
                  trace::read, promote, trace::write, note_enum, allocate_reference, continue_body, note_early_exit);
}

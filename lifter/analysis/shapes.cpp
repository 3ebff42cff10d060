#include "lifter/analysis/shapes.hpp"

#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

#include <numeric>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

constexpr std::int64_t most_local_bytes = 8 << 10;

struct use {
    value instruction;
    memory_access access;
    target place;
};

/// Holds all that the kernel does with one root.
struct usage {
    std::vector<use> uses;
    std::vector<std::pair<llvm::type, target>> views; ///< A getelementptr has seen this type at this place.
};

std::vector<usage> find_usage(const control_flow& flow, pointer_analysis& pointers) {
    std::vector<usage> found;
    const auto of = [&](const target& place) -> usage& {
        found.resize(pointers.roots().size());
        return found[place.root];
    };
    for (value next : flow.instructions()) {
        for (const memory_access& access : accesses_of(next)) {
            for (target place : pointers.targets_of(access.pointer)) {
                place.offset += access.offset;
                of(place).uses.push_back({next, access, place});
            }
        }
        if (llvm::opcode_of(next) != opcode::gep) continue;
        for (const target& place : pointers.targets_of(llvm::operand(next, 0)))
            of(place).views.emplace_back(llvm::without_arrays(llvm::GetGEPSourceElementType(next)), place);
    }
    found.resize(pointers.roots().size());
    return found;
}

/// Returns the largest type that the root is seen to be an array of, or null.
llvm::type element_type_of(const root& own, const usage& seen) {
    if (own.type != nullptr && own.kind != root_kind::object) return llvm::without_arrays(own.type);
    llvm::type largest = nullptr;
    for (const auto& [type, place] : seen.views) {
        const std::int64_t bytes = llvm::size_of(type);
        if (bytes > 0 && place.offset % bytes == 0 && place.stride % bytes == 0 && own.bytes % bytes == 0 &&
            (largest == nullptr || bytes > llvm::size_of(largest)))
            largest = type;
    }
    return largest;
}

/// An access at a known offset may take a part of a field. Any other must take whole fields, and none may take padding.
bool fits(const use& next, const shape& made) {
    const std::int64_t first = sample_offset(next.place, made.element_bytes);
    const bool is_known = next.place.stride % made.element_bytes == 0;
    if (!is_known && next.access.bytes == 1 && !window_in_element(next.place, made.element_bytes)) return false;
    std::int64_t covered = 0;
    for (const lifted_field& field : made.fields) {
        const std::int64_t shared =
            std::min(first + next.access.bytes, field.offset + bytes_of(field.type)) - std::max(first, field.offset);
        if (shared > 0 && shared < bytes_of(field.type) && !is_known) return false;
        covered += std::max<std::int64_t>(shared, 0);
    }
    // SROA turns the copy of a struct into loads of integers, which may cover padding too.
    return covered == next.access.bytes || !next.access.type || !detail::ir::is_floating(*next.access.type);
}

void shape_as_row(shape& made, const root& own, const usage& seen, llvm::type element) {
    const bool is_of_numbers = element != nullptr && llvm::is_number(element);
    std::int64_t unit =
        std::gcd(std::gcd(std::int64_t{sizeof(double)}, own.bytes), element == nullptr ? 0 : llvm::size_of(element));
    for (const use& next : seen.uses)
        unit = std::gcd(std::gcd(unit, next.access.bytes), std::gcd(next.place.offset, next.place.stride));
    const bool has_types = std::ranges::any_of(seen.uses, [](const use& next) { return next.access.type.has_value(); });
    if (element == nullptr && !has_types) unit = 1;

    number_type type = integer_type(8 * static_cast<unsigned>(unit));
    const auto typed =
        std::ranges::find_if(seen.uses, [&](const use& next) { return next.access.type && next.access.bytes == unit; });
    if (is_of_numbers && llvm::size_of(element) == unit)
        type = type_for(element);
    else if (typed != seen.uses.end() && detail::ir::is_floating(*typed->access.type))
        type = *typed->access.type;
    // A device's language has no constant for an infinity, so a table holds bits.
    if (own.kind == root_kind::table) type = detail::ir::unsigned_type(static_cast<std::size_t>(unit));
    made.how = holding::row;
    made.element_bytes = unit;
    made.fields = {{0, type}};
}

/// A GPU cannot load a number that is not aligned, so it takes such a struct in smaller pieces.
bool is_packed(llvm::type element) {
    return std::ranges::any_of(fields_of(element), [&](const lifted_field& field) {
        return std::gcd(field.offset, llvm::size_of(element)) % bytes_of(field.type) != 0;
    });
}

/// Returns how far into its root an access can reach, or nothing if that depends on the iteration.
std::optional<std::int64_t> reach_of(const use& next) {
    const target& place = next.place;
    if (place.is_constant()) return place.offset < 0 ? std::nullopt : std::optional(place.offset + next.access.bytes);
    if (place.varies || !place.within || place.within->stride != 0 || place.within->offset < 0) return {};
    return place.within->offset + place.within->bytes;
}

void shape_as_array(shape& made, const root& own, const usage& seen) {
    llvm::type element = element_type_of(own, seen);
    const bool is_struct = element != nullptr && llvm::is_aggregate(element);
    const bool is_too_large = is_struct && llvm::count_leaves(element) > std::int64_t{detail::max_fields};
    if (own.kind == root_kind::array) made.rank = static_cast<int>(*llvm::integer_in(llvm::operand(own.origin, 1)));
    const bool has_no_fields = is_too_large || (is_struct && is_packed(element));
    if (own.kind > root_kind::array || (made.rank == 1 && (!is_struct || has_no_fields)))
        return shape_as_row(made, own, seen, element);

    made.how = holding::structure;
    made.element_bytes = llvm::size_of(element);
    made.fields = fields_of(element);
    made.is_record = is_struct;
    made.struct_name = llvm::struct_name(element);
    const auto misfit = std::ranges::find_if_not(seen.uses, [&](const use& next) { return fits(next, made); });
    if (misfit == seen.uses.end() && !has_no_fields && !made.fields.empty()) return;
    if (own.kind == root_kind::array)
        throw refusal(misfit == seen.uses.end() ? own.origin : misfit->instruction,
                      fmt::format("treat the elements of \"{}\" as bytes, or as another type", own.name),
                      "an orime::array may have any layout, so use its members, which must be aligned and at most 512");
    made.is_record = false;
    shape_as_row(made, own, seen, element);
}

bool is_read_on_host(const root& own, const usage& seen, pointer_analysis& pointers, bool is_in_closure) {
    const auto is_constant = [](const use& next) { return next.place.is_constant(); };
    const auto is_uniform = [&](use next) {
        next.place.offset -= next.access.offset;
        return pointers.host_address(next.access.pointer, next.place).has_value();
    };
    if (own.kind == root_kind::vector_header) return true;
    if (own.holds_pointers && !seen.uses.empty()) return std::ranges::all_of(seen.uses, is_uniform);
    const bool is_value = own.kind == root_kind::object
                              ? !own.is_subscripted
                              : own.kind == root_kind::fixed_array && (own.is_member || is_in_closure);
    return is_value && std::ranges::all_of(seen.uses, is_constant);
}

void refuse_shared_store(const root& own, const use& store, pointer_analysis& pointers, bool is_in_closure) {
    const bool is_number = own.kind == root_kind::object && own.is_variable && store.place.is_constant();
    if (!is_number && !is_in_closure && own.kind != root_kind::scalar && own.kind != root_kind::vector_header &&
        own.kind != root_kind::table && own.kind != root_kind::input)
        return;
    const std::string name = own.kind == root_kind::object ? pointers.name_of(store.access.pointer) : own.name;
    throw refusal(
        store.instruction, fmt::format("change \"{}\", which all of its iterations share: they would race", name),
        "if it is scratch space, declare it inside the kernel, or capture it by value under orime::firstprivate; "
        "if it is a result, make it an accumulator of a reduction, as in .sum([&](int i, double& total) {...}), "
        "or use an atomic on an element of an array");
}

} // namespace

number_type integer_type(unsigned bits) {
    return bits == 1    ? number_type::boolean
           : bits <= 8  ? number_type::u8
           : bits <= 16 ? number_type::u16
           : bits <= 32 ? number_type::i32
                        : number_type::i64;
}

number_type type_for(llvm::type number) {
    if (llvm::is_real(number)) return llvm::bits_in(number) == 64 ? number_type::f64 : number_type::f32;
    return integer_type(llvm::bits_in(number));
}

std::vector<lifted_field> fields_of(llvm::type whole) {
    std::vector<lifted_field> fields;
    for (auto [offset, own] : llvm::leaves_of(whole)) {
        const std::int64_t bytes = llvm::size_of(own);
        if (llvm::is_number(own) && llvm::bits_in(own) == 8 * bytes) {
            fields.push_back({offset, type_for(own), bytes == 1});
            continue;
        }
        const bool is_odd = llvm::GetTypeKind(own) == llvm::type_kind::integer && llvm::bits_in(own) != 8 * bytes;
        const std::int64_t unit = is_odd ? 1 : std::gcd(bytes, std::int64_t{sizeof(double)});
        const std::int64_t stored = is_odd ? (llvm::bits_in(own) + 7) / 8 : bytes;
        for (std::int64_t at = 0; at < stored; at += unit)
            fields.push_back({offset + at, integer_type(8 * static_cast<unsigned>(unit))});
    }
    return fields;
}

std::vector<memory_access> accesses_of(value instruction) {
    const auto given = [&](unsigned k) { return llvm::operand(instruction, k); };
    const auto numbers = [&](value pointer, llvm::type whole, bool writes) {
        std::vector<memory_access> all;
        for (const llvm::leaf& part : llvm::leaves_of(whole)) {
            if (!llvm::is_number(part.own))
                throw refusal(instruction,
                              "store a pointer, or keep one in an array or a struct that is indexed at run time",
                              "keep an index in its place");
            all.push_back({pointer, part.offset, (llvm::bits_in(part.own) + 7) / 8, type_for(part.own), writes});
        }
        return all;
    };
    switch (llvm::opcode_of(instruction)) {
    case opcode::load:
        return llvm::is_pointer(instruction) ? std::vector<memory_access>()
                                             : numbers(given(0), llvm::TypeOf(instruction), false);
    case opcode::store: return numbers(given(1), llvm::TypeOf(given(0)), true);
    case opcode::atomic_rmw:
    case opcode::cmpxchg: return numbers(given(0), llvm::TypeOf(given(1)), true);
    default: break;
    }
    const std::string called = llvm::callee_name(instruction);
    if (called == "orime_atomic") {
        const auto type = static_cast<number_type>(*llvm::integer_in(given(1)));
        return {{given(2), 0, bytes_of(type), type, true}};
    }
    if (!called.starts_with("llvm.mem")) return {};
    const std::int64_t bytes = *llvm::integer_in(given(2));
    if (called.starts_with("llvm.memset")) return {{given(0), 0, bytes, {}, true}};
    return {{given(0), 0, bytes, {}, true}, {given(1), 0, bytes, {}, false}};
}

std::optional<window> window_in_element(const target& one, std::int64_t element_bytes) {
    const bool is_inside = one.within && one.within->stride % element_bytes == 0 &&
                           floor_mod(one.within->offset, element_bytes) + one.within->bytes <= element_bytes;
    return is_inside ? one.within : std::nullopt;
}

std::int64_t sample_offset(const target& one, std::int64_t element_bytes) {
    const std::int64_t step = std::gcd(one.stride, element_bytes);
    const std::optional<window> inside = window_in_element(one, element_bytes);
    if (step == element_bytes || !inside) return floor_mod(one.offset, element_bytes);
    return floor_mod(inside->offset, element_bytes) + floor_mod(one.offset - inside->offset, step);
}

std::vector<shape> find_shapes(const control_flow& flow, pointer_analysis& pointers, bool is_combine) {
    const std::vector<usage> all = find_usage(flow, pointers);
    std::vector<shape> shapes(all.size());
    for (std::size_t k = 1; k < all.size(); ++k) {
        const root& own = pointers.roots()[k];
        const bool is_in_closure =
            pointers.is_in_closure(own) && own.kind != root_kind::vector && own.kind != root_kind::array;
        shape& made = shapes[k];
        for (const use& next : all[k].uses) {
            const block_id block = flow.block_of(next.instruction);
            made.scope = made.scope == no_block ? block : flow.common_dominator(made.scope, block);
            made.reach = std::max(made.reach, reach_of(next).value_or(INT64_MAX));
            made.has_fixed_places &= next.place.is_constant();
            if (!next.access.writes) continue;
            refuse_shared_store(own, next, pointers, is_in_closure);
            made.writes.push_back(next.instruction);
        }
        if (!made.writes.empty() || made.reach == INT64_MAX) made.reach = 0;
        if (own.kind == root_kind::local && own.bytes > most_local_bytes && !all[k].uses.empty())
            throw refusal(all[k].uses[0].instruction,
                          fmt::format("have the local array \"{}\" of {} bytes: the limit is {}", own.name, own.bytes,
                                      most_local_bytes),
                          "use a row of a larger array for each iteration");

        if (own.kind == root_kind::scalar || own.kind >= root_kind::per_lane ||
            (is_combine && own.kind == root_kind::local))
            made = {holding::variables, llvm::size_of(own.type), fields_of(own.type)};
        else if (made.writes.empty() && is_read_on_host(own, all[k], pointers, is_in_closure))
            made.how = holding::host_numbers;
        else
            shape_as_array(made, own, all[k]);
    }
    return shapes;
}

} // namespace orime::lifter

#include "lifter/analysis/pointers.hpp"

#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

constexpr std::int64_t pointer_bytes = 8;
constexpr std::int64_t most_table_bytes = 16 << 10;
constexpr std::size_t most_targets = 64;

bool divides(std::int64_t divisor, std::int64_t number) { return divisor == 0 ? number == 0 : number % divisor == 0; }

target widened(target a, const target& b) {
    a.stride = std::gcd(std::gcd(a.stride, b.stride), a.offset - b.offset);
    a.varies |= b.varies;
    a.is_indexed |= b.is_indexed;
    if (a.within != b.within) a.within.reset();
    return a;
}

} // namespace

bool target::covers(const target& other) const {
    return root == other.root && divides(stride, other.stride) && divides(stride, other.offset - offset) &&
           (varies || !other.varies) && (is_indexed || !other.is_indexed) && (!within || within == other.within);
}

pointer_analysis::pointer_analysis(value function, bool is_combine, const kernel_entry& entry, const control_flow& flow,
                                   host_values& host, const variable_names& names)
    : entry_(entry), flow_(flow), host_(host), names_(names) {
    const unsigned result = is_combine ? 2 : 1;
    for (unsigned k = 0; k <= result; ++k) {
        value argument = llvm::GetParam(function, k);
        root own{.kind = k == result ? root_kind::result : root_kind::input, .origin = argument, .type = entry.result};
        if (k == 0 && !is_combine)
            own = {.kind = root_kind::object,
                   .base = host.closure(),
                   .bytes = llvm::size_of(entry.closure),
                   .name = "the lambda",
                   .is_variable = true};
        targets_[argument] = {{find_root(own)}};
    }
    for (bool again = true; std::exchange(again, false);) {
        for (value next : flow.instructions()) {
            current_ = next;
            if (!llvm::is_pointer(next)) {
                for (value given : llvm::operands_of(next))
                    if (llvm::is_pointer(given) && llvm::opcode_of(next) != opcode::call) targets_of(given);
                continue;
            }
            std::vector<target> found = compute(next);
            if (found.size() > most_targets)
                throw refusal(next, "let one pointer or reference reach so many places", "keep an index in its place");
            again |= found != targets_[next];
            targets_[next] = std::move(found);
        }
    }
}

const std::vector<target>& pointer_analysis::targets_of(value pointer) {
    if (!llvm::is_instruction(pointer) && !targets_.contains(pointer)) {
        std::vector<target> found = compute(pointer);
        targets_[pointer] = std::move(found);
    }
    return targets_[pointer];
}

std::size_t pointer_analysis::find_root(const root& made) {
    const bool is_on_host = made.base >= 0;
    const auto [entry, is_new] = root_ids_.try_emplace(
        {made.kind, made.base, made.size, made.bytes, is_on_host ? nullptr : made.origin}, roots_.size());
    if (is_new) roots_.push_back(made);
    return entry->second;
}

std::optional<host_id> pointer_analysis::host_address(value pointer, const target& one) {
    const root& own = roots_[one.root];
    if (own.kind == root_kind::nowhere || own.kind > root_kind::vector_header) return {};
    if (!one.is_constant()) return targets_of(pointer).size() == 1 ? host_.of(pointer) : std::nullopt;
    return host_.moved(own.kind == root_kind::vector ? host_.load(own.base, pointer_bytes, false) : own.base,
                       one.offset);
}

host_id pointer_analysis::require_host_address(value pointer, const target& one) {
    if (const std::optional<host_id> address = host_address(pointer, one)) {
        roots_[one.root].holds_pointers = true;
        return *address;
    }
    if (roots_[one.root].origin != nullptr && llvm::opcode_of(roots_[one.root].origin) == opcode::alloca)
        throw refusal(current_, "keep a pointer or a reference in a local object that has a variable subscript",
                      "declare the array apart from the pointer, and inside the kernel if it is firstprivate");
    throw refusal(current_,
                  fmt::format("take a pointer or a container from an element of \"{}\" that depends on the iteration",
                              roots_[one.root].name),
                  "keep the data in one array with a table of offsets, as a sparse matrix does");
}

host_id pointer_analysis::require_host_value(value given) {
    if (const std::optional<host_id> found = host_.of(given)) return *found;
    throw refusal(current_, "choose an orime::array or an orime::scalar in each iteration",
                  "choose it before the loop, or index each in its own branch");
}

target pointer_analysis::of_global(value global) {
    root made{.origin = global, .type = llvm::GlobalGetValueType(global), .name = name_of(global), .is_variable = true};
    made.bytes = llvm::TypeIsSized(made.type) != 0 ? llvm::size_of(made.type) : 0;
    const bool is_table = llvm::IsGlobalConstant(global) != 0 && llvm::IsDeclaration(global) == 0 &&
                          llvm::bytes_of(llvm::GetInitializer(global));
    const std::optional<host_id> address = is_table && made.bytes <= most_table_bytes ? std::nullopt : host_.of(global);
    if (!address && !is_table)
        throw refusal(
            current_, fmt::format("use \"{}\" here", made.name),
            "a kernel cannot reach a thread_local variable or another file's static one, and the function that "
            "combines two results can reach none; pass its value in");
    const bool is_array = llvm::GetTypeKind(made.type) == llvm::type_kind::array;
    made.kind = !address ? root_kind::table : is_array && made.bytes > 0 ? root_kind::fixed_array : root_kind::object;
    made.base = address.value_or(-1);
    made.is_variable = !is_array;
    return {find_root(made)};
}

target pointer_analysis::of_marker(value call) {
    const std::string name = llvm::callee_name(call);
    if (!name.starts_with("orime_")) throw refusal(call, "use the pointer that this call returns", "drop it");
    root made{.origin = call, .type = llvm::witnessed_by(llvm::operand(call, 0))};
    if (name == "orime_shared" || name == "orime_per_lane") {
        made.kind = name == "orime_shared" ? root_kind::shared : root_kind::per_lane;
        if (made.kind == root_kind::shared)
            made.bytes = llvm::size_of(made.type) * *llvm::integer_in(llvm::operand(call, 1));
        return {find_root(made)};
    }
    made.kind = name == "orime_array_element" ? root_kind::array : root_kind::scalar;
    value storage = llvm::operand(call, made.kind == root_kind::array ? 3 : 1);
    made.base = require_host_value(storage);
    if (made.kind == root_kind::scalar) {
        const host_expression loaded = host_[made.base];
        made.base =
            loaded.loaded_bytes == 0 ? require_host_value(call) : host_.moved(loaded.operands[0], loaded.offset);
    }
    made.name = name_of(storage);
    return {.root = find_root(made), .varies = made.kind == root_kind::array};
}

target pointer_analysis::loaded_from(value load, const target& place) {
    value pointer = llvm::operand(load, 0);
    const root from = roots_[place.root];
    if (from.kind == root_kind::nowhere) return {};
    if (from.kind == root_kind::vector_header && place.offset <= pointer_bytes)
        return {.root = find_root({.kind = root_kind::vector, .base = from.base, .name = from.name}),
                .varies = place.offset != 0};
    return {find_root({.kind = root_kind::object,
                       .base = host_.load(require_host_address(pointer, place), pointer_bytes, false),
                       .name = name_of(pointer),
                       .is_variable = names_.holds_reference(pointer, entry_.closure)})};
}

target pointer_analysis::marked(value call, target given) {
    value pointer = llvm::operand(call, 0);
    const root from = roots_[given.root];
    if (from.kind == root_kind::nowhere) return given;
    const bool is_own_root = from.kind == root_kind::object && given.is_constant() && !given.is_indexed;
    switch (mark_of(call)) {
    case mark::vector:
        return {find_root({.kind = root_kind::vector_header,
                           .base = require_host_address(pointer, given),
                           .name = name_of(pointer)})};
    case mark::bits:
        throw refusal(call, "use a std::vector<bool>, whose elements share their bytes",
                      "use a std::vector<std::uint8_t>");
    case mark::span: {
        const std::optional<host_id> count = is_own_root ? host_.of(llvm::operand(call, 1)) : std::nullopt;
        if (!count) return given;
        const host_id size = host_.apply("{0} * {1}", {*count, *host_.of(llvm::operand(call, 2))});
        return {find_root(
            {.kind = root_kind::span, .base = host_.moved(from.base, given.offset), .size = size, .name = from.name})};
    }
    case mark::array: {
        const std::int64_t bytes = *llvm::integer_in(llvm::operand(call, 1));
        if (is_own_root)
            return {find_root({.kind = root_kind::fixed_array,
                               .base = host_.moved(from.base, given.offset),
                               .bytes = bytes,
                               .name = name_of(pointer),
                               .is_member = is_member_of_struct(pointer)})};
        if (!given.within) given.within = {given.offset, given.stride, bytes};
        return given;
    }
    default:
        if (from.kind != root_kind::object || from.is_variable) return given;
        roots_[given.root].is_subscripted = given.is_indexed = true;
        return given;
    }
}

// A pointer that a loop moves gets one target for each root, so that the analysis ends.
std::vector<target> pointer_analysis::joined(value phi) {
    const bool is_in_header = flow_.is_header(flow_.block_of(phi));
    std::vector<target> all = targets_[phi];
    for (value incoming : llvm::operands_of(phi)) {
        for (target next : std::vector(targets_of(incoming))) {
            next.is_indexed |= is_in_header;
            if (std::ranges::any_of(all, [&](const target& known) { return known.covers(next); })) continue;
            const auto same = std::ranges::find_if(all, [&](const target& known) {
                return known.root == next.root && (is_in_header || all.size() >= most_targets / 4);
            });
            if (same != all.end()) next = widened(*same, next);
            std::erase_if(all, [&](const target& known) { return next.covers(known); });
            all.push_back(next);
        }
    }
    return all;
}

std::vector<target> pointer_analysis::compute(value pointer) {
    if (llvm::is_undefined(pointer)) return {target{}};
    if (llvm::GetValueKind(pointer) == llvm::value_kind::null) return {target{}};
    if (llvm::GetValueKind(pointer) == llvm::value_kind::global) return {of_global(pointer)};
    const auto each_of_operand = [&](const auto& change) {
        std::vector<target> found = targets_of(llvm::operand(pointer, 0));
        std::ranges::transform(found, found.begin(), change);
        return found;
    };
    switch (llvm::opcode_of(pointer)) {
    case opcode::freeze:
    case opcode::bit_cast: return targets_of(llvm::operand(pointer, 0));
    case opcode::phi: return joined(pointer);
    case opcode::load: return each_of_operand([&](const target& place) { return loaded_from(pointer, place); });
    case opcode::alloca: {
        llvm::type own = llvm::GetAllocatedType(pointer);
        return {{find_root({.kind = root_kind::local,
                            .bytes = llvm::size_of(own) * *llvm::integer_in(llvm::operand(pointer, 0)),
                            .origin = pointer,
                            .type = own,
                            .name = name_of(pointer)})}};
    }
    case opcode::gep:
        return each_of_operand([added = llvm::displacement_of(pointer)](target moved) {
            moved.offset += added.constant;
            for (const llvm::displacement::term& term : added.terms) moved.stride = std::gcd(moved.stride, term.stride);
            return moved;
        });
    case opcode::select: {
        std::vector<target> both = targets_of(llvm::operand(pointer, 1));
        std::ranges::copy(targets_of(llvm::operand(pointer, 2)), std::back_inserter(both));
        return both;
    }
    case opcode::call:
        if (mark_of(pointer) == mark::none) return {of_marker(pointer)};
        return each_of_operand([&](const target& given) { return marked(pointer, given); });
    default:
        throw refusal(current_,
                      "make a pointer from an integer, take a function's address, or return one of several structs "
                      "that hold pointers",
                      "keep an index in its place");
    }
}

} // namespace orime::lifter

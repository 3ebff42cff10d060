#include "lifter/emit/emission.hpp"

#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"

#include <fmt/format.h>

namespace orime::lifter {

lifted_value emission::of(llvm::value given) {
    if (const auto known = values.find(given); known != values.end()) return known->second;
    if (llvm::is_instruction(given)) throw detail::internal_error("the lifter has skipped " + llvm::text_of(given));
    if (llvm::is_pointer(given)) return {.places = std::vector<place>(facts.pointers.targets_of(given).size())};

    const std::optional<std::vector<std::byte>> bytes = llvm::bytes_of(given);
    if (!bytes) {
        if (const std::optional<host_id> address = facts.host.of(given))
            return {{captures.number(*address, type_for(llvm::TypeOf(given)), "an address")}};
        throw refusal(current, "use a constant that holds addresses", "keep an index in each one's place");
    }
    lifted_value made;
    for (const llvm::leaf& part : llvm::leaves_of(llvm::TypeOf(given))) {
        std::uint64_t bits = 0;
        std::memcpy(&bits, bytes->data() + part.offset, (llvm::bits_in(part.own) + 7) / 8);
        made.parts.push_back(out.constant(type_for(part.own), bits));
    }
    return made;
}

value_id emission::widened(llvm::value given, bool is_signed) {
    const lifted_value own = of(given);
    if (const value_id twin = is_signed ? own.wide_signed : own.wide_unsigned; twin != no_value) return twin;
    const unsigned bits = llvm::bits_in(llvm::TypeOf(given));
    return out.convert(is_signed || bits == 64 ? as_signed(own.parts[0], bits) : as_unsigned(own.parts[0], bits),
                       number_type::i64);
}

value_id emission::as_unsigned(value_id given, unsigned bits) {
    return out.convert(given, bits <= 32 ? number_type::u32 : number_type::u64);
}

value_id emission::as_signed(value_id given, unsigned bits) {
    const number_type type = bits <= 32 ? number_type::i32 : number_type::i64;
    if (bits == 8 || bits == 16) given = out.convert(given, bits == 8 ? number_type::i8 : number_type::i16);
    if (bits >= 8 && std::has_single_bit(bits)) return out.convert(given, type);
    const value_id spare = out.index(8 * bytes_of(type) - bits);
    return out.apply(op::shift_right, out.convert(out.apply(op::shift_left, as_unsigned(given, bits), spare), type),
                     spare);
}

value_id emission::narrowed(value_id given, unsigned bits) {
    if (bits == 8 * ir::size_of(out.type(given)) && bits >= 32) return given;
    if (bits < 8 || !std::has_single_bit(bits))
        given =
            out.apply(op::bit_and, as_unsigned(given, bits), out.constant(number_type::u64, UINT64_MAX >> (64 - bits)));
    return out.convert(given, integer_type(bits));
}

void emission::move_to(llvm::value instruction) {
    current = instruction;
    const auto [known, is_new] = site_at_.try_emplace(llvm::InstructionGetDebugLoc(instruction), 0);
    if (const source_place line = is_new ? users_line(instruction) : source_place{}; line.line != 0) {
        const auto [named, is_new_line] =
            site_named_.try_emplace(fmt::format("{}:{}", line.file, line.line), program.sites.size());
        if (is_new_line) program.sites.push_back(named->first);
        known->second = named->second;
    }
    if (known->second != 0) out.set_site(known->second);
}

} // namespace orime::lifter

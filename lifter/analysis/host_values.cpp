#include "lifter/analysis/host_values.hpp"

#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/containers.hpp"
#include "lifter/prepare/flatten.hpp"

#include <fmt/format.h>

#include <array>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

std::string masked(const std::string& pattern, unsigned bits) {
    return bits == 64 ? pattern : fmt::format("({}) & {:#x}U", pattern, ~std::uint64_t{0} >> (64 - bits));
}

std::string compare_reals(value comparison) {
    constexpr std::array tests{"false",
                               "{0} == {1}",
                               "{0} > {1}",
                               "{0} >= {1}",
                               "{0} < {1}",
                               "{0} <= {1}",
                               "{0} < {1} || {0} > {1}",
                               "{0} == {0} && {1} == {1}"};
    const unsigned predicate = llvm::GetFCmpPredicate(comparison);
    const char* type = llvm::bits_in(llvm::TypeOf(llvm::operand(comparison, 0))) == 64 ? "double" : "float";
    const auto real = [&](int k) { return fmt::format("from_bits<{}>({{{}}})", type, k); };
    // Each predicate that holds for NaN is the negation of one that does not.
    return fmt::format("{}({})", predicate < 8 ? "" : "!",
                       fmt::format(fmt::runtime(tests[predicate < 8 ? predicate : 15 - predicate]), real(0), real(1)));
}

/// A value may be computed where the kernel's data would have prevented that, so no operation may trap.
std::optional<std::string> pattern_of(value given) {
    constexpr std::array comparisons{"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    const unsigned bits = llvm::bits_in(llvm::TypeOf(llvm::operand(given, 0)));
    const std::string a = fmt::format("with_sign<{}>({{0}})", bits);
    const std::string b = fmt::format("with_sign<{}>({{1}})", bits);
    switch (llvm::opcode_of(given)) {
    case opcode::add: return "{0} + {1}";
    case opcode::sub: return "{0} - {1}";
    case opcode::mul: return "{0} * {1}";
    case opcode::bit_and: return "{0} & {1}";
    case opcode::bit_or: return "{0} | {1}";
    case opcode::bit_xor: return "{0} ^ {1}";
    case opcode::shl: return "{0} << {1} % 64";
    case opcode::lshr: return "{0} >> {1} % 64";
    case opcode::ashr: return fmt::format("to_bits({} >> {{1}} % 64)", a);
    case opcode::udiv: return "{1} == 0 ? 0 : {0} / {1}";
    case opcode::urem: return "{1} == 0 ? 0 : {0} % {1}";
    case opcode::sdiv: return fmt::format("{{1}} == 0 ? 0 : {1} == -1 ? 0 - {{0}} : to_bits({0} / {1})", a, b);
    case opcode::srem: return fmt::format("{{1}} == 0 || {1} == -1 ? 0 : to_bits({0} % {1})", a, b);
    case opcode::sext: return fmt::format("to_bits({})", a);
    case opcode::trunc:
    case opcode::zext:
    case opcode::freeze:
    case opcode::ptr_to_int: return "{0}";
    case opcode::select: return "{0} ? {1} : {2}";
    case opcode::fcmp: return compare_reals(given);
    case opcode::icmp: {
        const llvm::comparison test = llvm::GetICmpPredicate(given);
        const char* symbol =
            comparisons[static_cast<std::size_t>(test) - static_cast<std::size_t>(llvm::comparison::eq)];
        return test >= llvm::comparison::sgt ? fmt::format("{} {} {}", a, symbol, b)
                                             : fmt::format("{{0}} {} {{1}}", symbol);
    }
    default: return {};
    }
}

} // namespace

host_id host_values::intern(const host_expression& made) {
    const auto [entry, is_new] = ids_.try_emplace(made, static_cast<host_id>(expressions_.size()));
    if (is_new) expressions_.push_back(made);
    return entry->second;
}

host_id host_values::constant(std::uint64_t bits) { return intern({fmt::format("{}UL", bits)}); }

std::pair<host_id, std::int64_t> host_values::split(host_id address) const {
    const host_expression& own = (*this)[address];
    return own.offset != 0 && own.loaded_bytes == 0 ? std::pair(own.operands[0], own.offset)
                                                    : std::pair(address, std::int64_t{0});
}

host_id host_values::moved(host_id address, std::int64_t bytes) {
    const auto [base, offset] = split(address);
    if (offset + bytes == 0) return base;
    return intern({fmt::format("{{0}} == 0 ? 0 : {{0}} + to_bits({}L)", offset + bytes), {base}, offset + bytes});
}

host_id host_values::load(host_id address, std::int64_t bytes, bool is_number) {
    const auto [base, offset] = split(address);
    return intern({fmt::format("read<{}>({{0}}, {})", bytes, offset), {base}, offset, bytes, is_number});
}

bool host_values::is_in_closure(host_id address) { return split(address).first == closure(); }

std::optional<host_id> host_values::of(value given) {
    if (const auto found = known_.find(given); found != known_.end()) return found->second;
    const std::optional<host_id> made = compute(given);
    return known_[given] = made;
}

std::optional<host_id> host_values::of_global(value global) {
    if (closure_ == nullptr || llvm::IsThreadLocal(global) != 0 || llvm::name_of(global).starts_with(hidden_prefix))
        return {};
    globals_.push_back(global);
    return intern({fmt::format("reinterpret_cast<std::uint64_t>(global{})", globals_.size() - 1)});
}

std::optional<host_id> host_values::of_address(value gep) {
    std::optional<host_id> address = of(llvm::operand(gep, 0));
    if (!address) return {};
    const llvm::displacement added = llvm::displacement_of(gep);
    for (auto [index, stride] : added.terms) {
        const std::optional<host_id> count = of(index);
        if (!count) return {};
        address = apply(fmt::format("{{0}} == 0 ? 0 : {{0}} + to_bits(with_sign<{}>({{1}})) * to_bits({}L)",
                                    llvm::bits_in(llvm::TypeOf(index)), stride),
                        {*address, *count});
    }
    return moved(*address, added.constant);
}

std::optional<host_id> host_values::compute(value given) {
    llvm::type own = llvm::TypeOf(given);
    if (!llvm::is_number(own) && !llvm::is_pointer(given)) return {};
    if (given == closure_) return closure();
    if (llvm::GetValueKind(given) == llvm::value_kind::global) return of_global(given);
    if (llvm::GetValueKind(given) == llvm::value_kind::null) return constant(0);
    if (llvm::GetValueKind(given) == llvm::value_kind::integer || llvm::GetValueKind(given) == llvm::value_kind::real)
        return constant(llvm::ConstIntGetZExtValue(
            llvm::ConstBitCast(given, llvm::IntTypeInContext(llvm::the_context, llvm::bits_in(own)))));

    const opcode operation = llvm::opcode_of(given);
    if (operation == opcode::bit_cast || mark_of(given) != mark::none ||
        (operation == opcode::phi && llvm::GetNumOperands(given) == 1))
        return of(llvm::operand(given, 0));
    if (operation == opcode::gep) return of_address(given);
    if (operation == opcode::none || operation == opcode::phi || operation == opcode::call ||
        operation == opcode::alloca)
        return {};

    std::vector<host_id> operands;
    for (value next : llvm::operands_of(given)) {
        const std::optional<host_id> found = of(next);
        if (!found) return {};
        operands.push_back(*found);
    }
    if (operation == opcode::load) return load(operands[0], (llvm::bits_in(own) + 7) / 8, !llvm::is_pointer(given));
    const std::optional<std::string> pattern = pattern_of(given);
    return pattern ? std::optional(apply(masked(*pattern, llvm::bits_in(own)), operands)) : std::nullopt;
}

} // namespace orime::lifter

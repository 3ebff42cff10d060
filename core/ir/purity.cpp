// Position-independent x86-64 code can address a global only by a 32-bit RIP-relative displacement, or through the FS
// register. The scan treats every byte as the possible start of either. So it decodes no instructions, and a false
// match can only lose the proof.
#include "core/ir/purity.hpp"

#if defined(__x86_64__)

#include "core/support/loaded_modules.hpp"
#include "core/support/machine_code.hpp"

#include <cxxabi.h>
#include <unwind.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <exception>
#include <optional>
#include <set>
#include <utility>
#include <vector>

extern "C" void __stack_chk_fail(); // NOLINT(readability-identifier-naming): it belongs to the compiler's runtime.

namespace orime::detail::ir {
namespace {

using address = std::uintptr_t;

/// Where ranges overlap, the kind that is listed later wins.
enum class memory_kind { nothing, constants, code, variables, relocated, linkage_table };

struct memory_range {
    address first;
    address last;
    memory_kind kind;
};

/// AddressSanitizer is off here, because the address may lie in the red zone between two variables.
template <class T>
[[gnu::no_sanitize_address]] T read_at(address place) {
    T value;
    for (std::size_t k = 0; k < sizeof value; ++k)
        reinterpret_cast<unsigned char*>(&value)[k] = reinterpret_cast<const volatile unsigned char*>(place)[k];
    return value;
}

std::uint8_t byte_at(address place) { return read_at<std::uint8_t>(place); }
address target_at(address field) { return field + 4 + static_cast<address>(read_at<std::int32_t>(field)); }

/// Returns the GOT entries through which a module's PLT calls other modules. The loader fills each of them once.
memory_range find_linkage_table(address module, const ElfW(Dyn) * entry) {
    address first = 0;
    std::size_t got_entries = 3;
    for (; entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag == DT_PLTGOT) first = entry->d_un.d_ptr;
        if (entry->d_tag == DT_PLTRELSZ) got_entries += entry->d_un.d_val / sizeof(ElfW(Rela));
    }
    return {first, first < module ? first : first + got_entries * sizeof(address), memory_kind::linkage_table};
}

void list_ranges(const loaded_module& module, std::vector<memory_range>& ranges) {
    for (const elf_segment& segment : module.segments) {
        const address first = module.start_of(segment);
        const auto add = [&](memory_kind kind) { ranges.push_back({first, first + segment.p_memsz, kind}); };
        // A module that is not position-independent may use absolute addresses, so nothing in it is trusted.
        const bool is_fixed = module.base == 0;
        if (segment.p_type == PT_LOAD && (is_fixed || (segment.p_flags & (PF_R | PF_W)) != PF_R))
            add(memory_kind::variables);
        else if (segment.p_type == PT_LOAD)
            add((segment.p_flags & PF_X) != 0 ? memory_kind::code : memory_kind::constants);
        else if (segment.p_type == PT_GNU_RELRO && !is_fixed)
            add(memory_kind::relocated);
        else if (segment.p_type == PT_DYNAMIC && !is_fixed)
            ranges.push_back(find_linkage_table(module.base, reinterpret_cast<const ElfW(Dyn)*>(first)));
    }
}

std::optional<memory_range> function_at(address place) {
    const std::span<const std::uint8_t> code = function_around(reinterpret_cast<const void*>(place));
    if (code.empty()) return {};
    const auto first = reinterpret_cast<address>(code.data());
    return memory_range{first, first + code.size(), memory_kind::code};
}

/// These library functions depend only on their arguments, or do not return.
bool is_trusted(address function) {
    const auto is = [function](auto* known) { return reinterpret_cast<address>(known) == function; };
    return is(std::memcpy) || is(std::memmove) || is(std::memset) || is(_Unwind_Resume) || is(__stack_chk_fail) ||
           is(std::terminate) || is(abi::__cxa_begin_catch) ||
           is_tracer_function(reinterpret_cast<const void*>(function));
}

class purity_proof {
public:
    purity_proof() {
        for_each_module([this](const loaded_module& each) { list_ranges(each, ranges_); });
    }

    bool holds_for(address entry) {
        constexpr std::size_t max_bytes = std::size_t{1} << 20;
        if (!calls(entry)) return false;
        for (std::size_t bytes = 0; !worklist_.empty();) {
            const memory_range function = worklist_.back();
            worklist_.pop_back();
            bytes += function.last - function.first;
            if (bytes > max_bytes) return false;
            for (address place = function.first; place < function.last; ++place)
                if (!allows(function, place)) return false;
        }
        return true;
    }

    /// It stops at the direct callees, because deeper ones include an allocator or a sanitizer, with counters of its
    /// own.
    std::set<address> variables_near(address entry) {
        calls(entry);
        for (int depth = 0; depth < 2; ++depth)
            for (const memory_range& function : std::exchange(worklist_, {}))
                for (address place = function.first; place < function.last; ++place) allows(function, place);
        return variables_;
    }

private:
    [[nodiscard]] memory_kind kind_at(address place) const {
        memory_kind kind = memory_kind::nothing;
        for (const memory_range& range : ranges_)
            if (range.first <= place && place < range.last) kind = std::max(kind, range.kind);
        return kind;
    }

    /// Skips an endbr64 instruction.
    static address after_endbr(address code) { return read_at<std::uint32_t>(code) == 0xfa1e0ff3 ? code + 4 : code; }

    /// Returns the GOT entry through which this PLT stub jumps, or 0 if the code is not a stub.
    [[nodiscard]] address got_entry_of_stub(address code) const {
        code = after_endbr(code);
        code += byte_at(code) == 0xf2 ? 1 : 0;
        const bool jumps_through_got = byte_at(code) == 0xff && byte_at(code + 1) == 0x25;
        return jumps_through_got && kind_at(target_at(code + 2)) >= memory_kind::relocated ? target_at(code + 2) : 0;
    }

    bool calls(address target) {
        if (is_trusted(target)) return true;
        if (kind_at(target) != memory_kind::code || kind_at(target + 10) != memory_kind::code) return false;
        if (const address got_entry = got_entry_of_stub(target); got_entry != 0) return holds_pointer(got_entry);
        const std::optional<memory_range> function = function_at(target);
        if (function && seen_.insert(function->first).second) worklist_.push_back(*function);
        return function.has_value();
    }

    /// Checks a GOT entry or another relocated word, which may point to code or to data.
    bool holds_pointer(address got_entry) {
        const auto pointer = read_at<address>(got_entry);
        if (kind_at(pointer) != memory_kind::code) return kind_at(pointer) <= memory_kind::constants;
        // An entry that lazy binding has not resolved was never called, so it is not on the path that tracing takes.
        const bool is_unbound =
            kind_at(got_entry) == memory_kind::linkage_table && byte_at(after_endbr(pointer)) == 0x68;
        return is_unbound || calls(pointer);
    }

    bool may_call(address target) {
        if (kind_at(target) != memory_kind::code) return true;
        const std::optional<memory_range> function = function_at(target);
        const bool is_midway = function && function->first != target && got_entry_of_stub(target) == 0;
        return is_midway || calls(target);
    }

    /// Checks the target of a RIP-relative operand, supposing that `place` is its ModRM byte.
    bool allows_operand(address place) {
        const address target = target_at(place + 1);
        const std::uint8_t operation = byte_at(place - 1);
        const memory_kind kind = kind_at(target);
        // The displacement counts from the end of the instruction, which an immediate can put up to four bytes later.
        if (kind == memory_kind::variables || kind_at(target + 4) == memory_kind::variables) {
            variables_.insert(target);
            return false;
        }
        if (kind >= memory_kind::relocated) return (operation == 0x8b || operation == 0xff) && holds_pointer(target);
        return operation != 0x8d || may_call(target);
    }

    /// A function that pushes a register or reserves stack space cannot make a tail call by a conditional jump.
    static bool has_frame(const memory_range& function) {
        const auto start = read_at<std::uint32_t>(after_endbr(function.first));
        return (start & 0xf8) == 0x50 || (start & 0xf8ff) == 0x5041 || (start & 0xfffdff) == 0xec8148;
    }

    /// A function with a frame jumps only into its own cold part, or to the start of another. Bytes that seem to jump
    /// elsewhere belong to other instructions, such as the common `mov %ebp, %ecx`.
    bool may_jump(const memory_range& function, address target) {
        const std::optional<memory_range> other = function_at(target);
        const bool is_impossible = has_frame(function) && other && other->first != target &&
                                   got_entry_of_stub(target) == 0 &&
                                   starts_without_frame(reinterpret_cast<const void*>(target));
        return is_impossible || calls(target);
    }

    bool allows(const memory_range& function, address place) {
        const std::uint8_t byte = byte_at(place);
        const auto is_outside = [&](address target) { return target < function.first || target >= function.last; };
        if (place + 2 <= function.last && (byte == 0xeb || ((byte & 0xf0) == 0x70 && !has_frame(function)))) {
            const address target = place + 2 + static_cast<address>(read_at<std::int8_t>(place + 1));
            const std::optional<memory_range> next = is_outside(target) ? function_at(target) : std::nullopt;
            if (next && next->first == target && !calls(target)) return false;
        }
        if (place + 5 > function.last) return true;
        if (byte == 0xe8) return may_call(target_at(place + 1));
        if (byte == 0xe9 || ((byte & 0xf0) == 0x80 && byte_at(place - 1) == 0x0f)) {
            const address target = target_at(place + 1);
            if (is_outside(target) && kind_at(target) == memory_kind::code && !may_jump(function, target)) return false;
        }
        // An absolute address is thread-local, through FS. Only the stack protector's canary at 0x28 is allowed.
        if (byte == 0x25 && (byte_at(place - 1) & 0xc7) == 0x04) return read_at<std::uint32_t>(place + 1) == 0x28;
        return (byte & 0xc7) != 0x05 || allows_operand(place);
    }

    std::vector<memory_range> ranges_;
    std::set<address> seen_;
    std::set<address> variables_;
    std::vector<memory_range> worklist_;
};

} // namespace

bool is_provably_pure(const void* function) {
    return function != nullptr && purity_proof().holds_for(reinterpret_cast<address>(function));
}

std::set<std::uintptr_t> variables_named_by(const void* function) {
    if (function == nullptr) return {};
    return purity_proof().variables_near(reinterpret_cast<address>(function));
}

} // namespace orime::detail::ir

#else

bool orime::detail::ir::is_provably_pure(const void* /*function*/) { return false; }
std::set<std::uintptr_t> orime::detail::ir::variables_named_by(const void* /*function*/) { return {}; }

#endif

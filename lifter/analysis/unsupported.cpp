#include "lifter/analysis/unsupported.hpp"

#include "lifter/llvm/location.hpp"
#include "lifter/llvm/types.hpp"
#include "lifter/llvm/values.hpp"
#include "lifter/prepare/functions.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <gnu/lib-names.h>

#include <algorithm>

namespace orime::lifter {
namespace {

using llvm::opcode;
using llvm::value;

bool starts_with_any(const std::string& symbol, std::initializer_list<const char*> starts) {
    return std::ranges::any_of(starts, [&](const char* start) { return symbol.starts_with(start); });
}
bool is_any(const std::string& symbol, std::initializer_list<const char*> names) {
    return std::ranges::find(names, symbol) != names.end();
}

bool allocates(const std::string& symbol) {
    return starts_with_any(symbol, {"_Znw", "_Zna", "_Zdl", "_Zda", "_ZNSt7__cxx1112basic_string", "_ZNSaIcE"}) ||
           is_any(symbol, {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign", "free"});
}
bool throws(const std::string& symbol) {
    return symbol.find("__throw_") != std::string::npos ||
           is_any(symbol, {"__cxa_allocate_exception", "__cxa_throw", "__cxa_rethrow", "__cxa_begin_catch"});
}

bool is_of_maths_library(const std::string& symbol) {
    static void* const library = dlopen(LIBM_SO, RTLD_LAZY);
    Dl_info found{};
    return dladdr(dlsym(library, symbol.c_str()), &found) != 0 && std::string_view(found.dli_fname).ends_with(LIBM_SO);
}

void refuse_call(value call) {
    value called = llvm::callee_of(call);
    if (llvm::GetValueKind(llvm::GetCalledValue(call)) == llvm::value_kind::assembly)
        throw refusal(call, "hold assembly", "write it in C++");
    if (called == nullptr)
        throw refusal(call,
                      "call a virtual function, a std::function or a function pointer whose target is not known here",
                      "make the function a template argument or a lambda, or choose it with a switch");
    const std::string symbol = llvm::name_of(called);
    const std::string name = llvm::demangled(symbol);
    if (is_known_function(symbol) && !is_in_kernel_library(symbol)) return;
    if (throws(symbol))
        throw refusal(call, "throw an exception, as at() and value() also may",
                      "use assert, or return a condition to a reduction such as op::logical_or");
    if (llvm::IsDeclaration(called) == 0)
        throw refusal(call, fmt::format("call {}, which is recursive or takes a variable number of arguments", name),
                      "write it as a loop, with a local array as its stack if it needs one");
    if (symbol.starts_with("__cxa_guard") || symbol.starts_with("_ZTW") || symbol.starts_with("llvm.threadlocal"))
        throw refusal(call, "use a thread_local variable, or a static one that is initialised at run time",
                      "make it constexpr, or compute it before the loop");
    if (symbol.starts_with("llvm.stacksave"))
        throw refusal(call, "have an array of variable length", "give it a constant length");
    if (symbol.starts_with("llvm."))
        throw refusal(call, fmt::format("use the processor's operation {}", symbol),
                      "write it in plain C++; for Eigen, define EIGEN_DONT_VECTORIZE");
    if (name.find("basic_ostream") != std::string::npos || name.starts_with("std::ostream") ||
        is_any(symbol, {"fputs", "fputc", "fwrite", "fflush"}))
        throw refusal(call, "write to a stream", "use printf, or fprintf to stdout or stderr");
    if (is_any(symbol, {"exit", "_exit", "_Exit", "quick_exit"}))
        throw refusal(call, fmt::format("call {}", name),
                      "use assert or abort, or return a condition to a reduction such as op::logical_or");
    if (is_any(symbol, {"rand", "random", "drand48"}))
        throw refusal(call, fmt::format("call {}", name), "use orime::uniform, which depends on the index alone");
    if (is_of_maths_library(symbol))
        throw refusal(call, fmt::format("call {}", name),
                      "Orime has no such function that gives the same bits on every device: write it in C++, or "
                      "tabulate it before the loop");
    if (name.find("orime::") != std::string::npos)
        throw refusal(call, "start a loop, or create, copy or read() an orime::array",
                      "do that before the loop, and index the array as a[i]");
    throw refusal(
        call, fmt::format("call {}, whose body is not visible", name),
        "define it in a header, or name its file in orime_kernel_sources too (for orime-c++, in --kernel-source=FILE)");
}

void refuse_type(value user, llvm::type used) {
    for (const llvm::leaf& part : llvm::leaves_of(used)) {
        const llvm::type_kind kind = llvm::GetTypeKind(part.own);
        if (llvm::is_number(part.own) || kind == llvm::type_kind::none || kind == llvm::type_kind::label ||
            kind == llvm::type_kind::metadata || kind == llvm::type_kind::pointer)
            continue;
        if (kind == llvm::type_kind::integer)
            throw refusal(user, fmt::format("use an integer of {} bits", llvm::bits_in(part.own)),
                          "use two of 64 bits");
        throw refusal(user, "use long double, or any floating-point type but float and double",
                      "use double, or orime::double_float for more digits than float has");
    }
}

} // namespace

bool stops_program(const std::string& symbol) {
    return is_any(symbol, {"__assert_fail", "abort", "llvm.trap", "_ZSt9terminatev"}) ||
           symbol.find("__glibcxx_assert_fail") != std::string::npos;
}

bool is_hint(const std::string& symbol) {
    return starts_with_any(symbol,
                           {"llvm.lifetime", "llvm.dbg", "llvm.experimental.noalias", "llvm.assume", "llvm.prefetch",
                            "llvm.invariant", "llvm.instrprof", "llvm.donothing", "llvm.fake.use"});
}

bool is_known_function(const std::string& symbol) {
    return stops_program(symbol) || is_hint(symbol) ||
           starts_with_any(symbol, {"orime.", "orime_", "llvm.mem", "llvm.smin.", "llvm.smax.", "llvm.umin.",
                                    "llvm.umax.", "_ZN5orime6detail16evaluate_on_host"}) ||
           is_print_function(symbol);
}

bool is_forbidden_function(const std::string& symbol) { return allocates(symbol) || throws(symbol); }

void refuse_unsupported(value kernel) {
    const std::vector<value> all = llvm::instructions_in(kernel);
    // A container that allocates may also throw, which would be the less helpful message.
    for (value next : all)
        if (allocates(llvm::callee_name(next)))
            throw refusal(next, "allocate memory, as new, std::vector and std::string do",
                          "use a std::array, and take containers by reference");
    for (value next : all) {
        refuse_type(next, llvm::TypeOf(next));
        for (value given : llvm::operands_of(next)) refuse_type(next, llvm::TypeOf(given));
        if (llvm::opcode_of(next) == opcode::call || llvm::opcode_of(next) == opcode::invoke) refuse_call(next);
        if (llvm::opcode_of(next) == opcode::indirect_br) throw refusal(next, "use a computed goto", "use a switch");
        if (llvm::opcode_of(next) == opcode::alloca && !llvm::integer_in(llvm::operand(next, 0)))
            throw refusal(next, "have an array of variable length", "give it a constant length");
    }
}

} // namespace orime::lifter

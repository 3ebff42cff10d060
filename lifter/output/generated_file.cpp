#include "lifter/output/generated_file.hpp"

#include "backends/common/dialect.hpp"
#include "lifter/output/host_code.hpp"
#include "lifter/output/native_body.hpp"
#include "lifter/output/strips.hpp"

#include <orime/detail/markers.hpp>

#include <fmt/format.h>

#include <functional>

namespace orime::lifter {
namespace {

using detail::fixed_layout;
using detail::lifted_program;
using detail::type_name;

/// This makes a debugger's lines and the compiler's errors point at the generated file again.
constexpr std::string_view own_lines = "#line 1 \"<lifted kernels>\"\n";

std::size_t argument_of(const lifted_program& program, std::size_t parameter) {
    return detail::to_bits(detail::header::size(program.rank)) + program.operand_of(parameter);
}

std::string print_view(const lifted_program& program, const detail::capture& own, fixed_layout layout) {
    const std::string offsets = layout == fixed_layout::none
                                    ? fmt::format("chosen_offsets<Kind, {}, {}>", own.rank, own.is_record)
                                : layout == fixed_layout::other
                                    ? fmt::format("known_offsets<linked_layout<offset{}>, {}>", own.parameter, own.rank)
                                    : fmt::format("known_offsets<aos, {}>", own.rank);
    return fmt::format("const structure_view<{}, {}, {}> p{}(args + {}, args[{}]);\n", own.rank, own.element_bytes,
                       offsets, own.parameter, argument_of(program, own.parameter),
                       argument_of(program, own.table_parameter()));
}

/// Reads the arguments once, before the loop.
std::string print_arguments(const lifted& kernel) {
    const lifted_program& program = kernel.program;
    std::string text;
    std::set<std::size_t> views;
    for (std::size_t k = 0; k < program.captures.size(); ++k) {
        if (!program.captures[k].is_structured()) continue;
        views.insert(program.captures[k].parameter);
        text += print_view(program, program.captures[k], kernel.host.layouts[k].kind);
    }
    std::set<std::size_t> used;
    for (int d = 1; d <= program.gang_rank; ++d) used.insert(detail::to_bits(program.rank + d));
    std::set<std::pair<std::uint64_t, std::uint64_t>> fields;
    for (const ir::statement& next : program.body.statements) {
        if ((next.op == op::parameter || ir::accesses_array(next.op)) && !views.contains(next.immediate))
            used.insert(next.immediate);
        if (next.op == op::field && next.operands[2] == no_value)
            fields.emplace(program.body[next.operands[0]].immediate, next.immediate);
    }
    for (const auto& [array, declared] : fields)
        text += fmt::format("const long {} = p{}.packed({});\n", packed_name(array, declared), array, declared);
    for (const std::size_t k : used) {
        const ir::parameter& own = program.body.parameters[k];
        if (k <= detail::to_bits(program.rank) || ir::is_internal_array(own.kind)) continue;
        const char* pattern = own.kind == parameter_kind::number ? "const auto p{0} = from_bits<{1}>(args[{2}].bits);\n"
                              : own.kind == parameter_kind::scalar ? "const auto p{0} = *address<{1}>(args[{2}]);\n"
                                                                   : "const auto p{0} = address<{1}>(args[{2}]);\n";
        text += fmt::format(fmt::runtime(pattern), k, type_name(own.type), argument_of(program, k));
    }
    return text;
}

std::string print_result(const lifted_program& program) {
    const std::size_t count = program.result_fields.size();
    std::string parts;
    std::string visits;
    std::string operands;
    for (std::size_t k = 0; k < count; ++k) {
        parts += fmt::format("{} part{}; ", type_name(program.result_fields[k].type), k);
        visits += fmt::format("f({0}, part{0}); ", k);
        operands += fmt::format("const auto p{0} = a.part{0}, p{1} = b.part{0};\n", k, count + k);
    }
    const auto arguments =
        std::ranges::count_if(program.body.parameters, std::not_fn(ir::is_internal_array), &ir::parameter::kind);
    const std::size_t end = argument_of(program, detail::to_bits(arguments));
    const std::string text = fmt::format("struct result {{\n{}\nstatic constexpr int count = {};\n"
                                         "template <class F> ORIME_INLINE void visit(const F& f) {{ {}}}\n}};\n",
                                         parts, count, visits);
    if (program.is_scan) return text + fmt::format("static constexpr int values_arg = {};\n", end + 1);
    return text + fmt::format("static constexpr int identity_arg = {};\nORIME_INLINE static result combine(result a, "
                              "result b) {{\n{}{}{}}}\n",
                              end, operands, print_native_body(program, program.combine), own_lines);
}

std::string print_function(const lifted& kernel, std::string_view name, std::string_view first_parameters,
                           const std::string& body) {
    std::string indices = "long p0";
    for (int d = 1; d <= kernel.program.rank; ++d) indices += fmt::format(", long p{}", d);
    return fmt::format(
        "template <addressing Kind, bool Vectorise> ORIME_INLINE static auto {}(const kernel_arg* args) {{\n{}"
        "return [=]({}{}) ORIME_INLINE {{\n{}{}}};\n}}\n",
        name, print_arguments(kernel), first_parameters, indices, body, own_lines);
}

std::string print_item(const lifted& kernel) {
    const lifted_program& program = kernel.program;
    native_lanes lanes;
    for (int d = program.gang_rank; d > 0; --d) {
        const int known = kernel.entry.gang_extents[detail::to_bits(d - 1)];
        lanes.extents.push_back(known > 0 ? std::to_string(known) : fmt::format("p{}", program.rank + d));
        lanes.most =
            std::min<std::int64_t>(known > 0 ? lanes.most * known : detail::max_gang_lanes, detail::max_gang_lanes);
    }
    std::string body = print_native_body(program, program.body, lanes);
    lanes.are_vectorised = program.gang_rank > 0 && program.is_vectorised;
    if (lanes.are_vectorised)
        body = fmt::format("if constexpr (Vectorise) {{\n{}}} else {{\n{}}}\n",
                           print_native_body(program, program.body, lanes), body);
    return print_function(kernel, "item", "", body);
}

std::string print_native_form(const lifted& kernel) {
    const lifted_program& program = kernel.program;
    const bool has_independent_items = program.is_vectorised && program.gang_rank == 0;
    const std::optional<ir::function> strips =
        has_independent_items && !kernel.entry.is_stepped ? to_strips(program.body, program.rank) : std::nullopt;
    return fmt::format(
        "namespace {{ struct kernel {{\nstatic constexpr int rank = {};\n"
        "static constexpr bool is_stepped = {}, has_independent_items = {}, has_strips = {};\n{}{}{}}}; }}\n",
        program.rank, kernel.entry.is_stepped, has_independent_items, strips.has_value(),
        program.result_fields.empty() ? "" : print_result(program), print_item(kernel),
        strips ? print_function(kernel, "strip", "long count, const auto& deliver, ",
                                print_native_body(program, *strips, {{"count"}, detail::tree::lanes, true}))
               : "");
}

/// Returns the last identifier of a type's name, as "vec3" of "struct.physics::vec3.12" or of "physics::vec3<float>".
std::string stem_of(std::string name) {
    name.erase(0, name.starts_with("struct.") || name.starts_with("class.") ? name.find('.') + 1 : 0);
    name.resize(std::min(name.size(), name.find_first_of("<.")));
    return name.substr(name.find_last_of(": ") + 1);
}

/// A kind of addressing that changes nothing for this kernel shares the code of the first. Where no struct seems to be
/// a record, the indirect kind, which handles any layout, stands for the others.
std::string print_variants(const lifted& kernel, const std::set<std::string>& records) {
    const lifted_program& program = kernel.program;
    bool has_choice = false;
    bool is_likely = false;
    bool may_split = false;
    for (std::size_t k = 0; k < program.captures.size(); ++k) {
        if (!program.body.parameters[program.captures[k].parameter].has_dynamic_layout) continue;
        const std::string& name = kernel.host.layouts[k].struct_name;
        has_choice = true;
        is_likely |= name.empty() || records.contains(stem_of(name));
        may_split |= program.captures[k].is_record;
    }
    const char* driver = program.is_reduction() ? "reduction" : program.is_scan ? "scan" : "loop";
    const bool has_fma = program.body.contains(op::fma) || program.combine.contains(op::fma);
    const char* fast = !program.is_vectorised && program.gang_rank == 0 ? "in_order"
                       : has_fma                                        ? "vectorised<true>"
                                                                        : "vectorised<false>";
    const char* plain = has_fma ? "in_order" : "once";
    const auto variants = [&](const char* kind, const char* speed) {
        return fmt::format("compiled<chunk<{}<kernel>, addressing::{}>>::{}()", driver, kind, speed);
    };
    const std::string any = has_choice ? variants("indirect", plain) : "{}";
    return fmt::format("{{{}, {}, {}, {}}}{}", variants("declared", fast),
                       is_likely ? variants(may_split ? "split" : "declared", fast) : any,
                       is_likely ? variants("strided", plain) : any, any,
                       program.is_reduction() ? ", reduction<kernel>::fold, reduction<kernel>::join" : "");
}

/// ORIME_RECORD leaves a comment in the module's assembly.
std::set<std::string> find_records(llvm::module host) {
    constexpr std::string_view opening = "/* ORIME_RECORD ";
    std::size_t length = 0;
    const char* start = llvm::GetModuleInlineAsm(host, &length);
    const std::string text(start, length);
    std::set<std::string> names;
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        at += opening.size();
        names.insert(stem_of(text.substr(at, text.find(" */", at) - at)));
    }
    return names;
}

} // namespace

std::string kernel_symbol(std::size_t number) { return fmt::format("orime_lifted_kernel_{}", number); }

std::string print_generated_file(llvm::module host, std::span<const lifted> kernels) {
    const std::set<std::string> records = find_records(host);
    std::string text = "#include <orime/detail/lifted_native.hpp>\n";
    for (std::size_t k = 0; k < kernels.size(); ++k) {
        std::vector<std::string> words;
        for (const std::int64_t word : encode(kernels[k].program))
            words.push_back(word == INT64_MIN ? "INT64_MIN" : std::to_string(word));
        text += fmt::format(
            "namespace orime::detail::lifted::number{} {{\n{}{}static constexpr std::int64_t program[] = {{{}}};\n"
            "extern \"C\" {{ constinit lifted_kernel {} = {{program, read_host, {}}}; }}\n}}\n",
            k, print_host_code(kernels[k], k), print_native_form(kernels[k]), fmt::join(words, ","), kernel_symbol(k),
            print_variants(kernels[k], records));
    }
    return text;
}

} // namespace orime::lifter

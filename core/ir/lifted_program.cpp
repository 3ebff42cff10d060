#include "core/ir/lifted_program.hpp"

#include <orime/detail/loop_request.hpp>
#include <orime/version.hpp>

#include <tuple>

namespace orime::detail {
namespace {

constexpr std::int64_t lifted_version = (ORIME_VERSION_MAJOR * 1000 + ORIME_VERSION_MINOR) * 1000 + 2;

auto members_of(lifted_field& x) { return std::tie(x.offset, x.type, x.may_be_padding); }
auto members_of(host_read& x) { return std::tie(x.slot, x.bytes, x.name, x.is_pointer, x.parameters); }
auto members_of(print_format& x) { return std::tie(x.style, x.text); }
auto members_of(ir::statement& x) { return std::tie(x.op, x.type, x.operands, x.immediate, x.detail, x.site); }
auto members_of(ir::function& x) { return std::tie(x.parameters, x.statements); }
auto members_of(ir::parameter& x) {
    return std::tie(x.kind, x.type, x.written, x.length, x.rank, x.has_dynamic_layout, x.contents, x.variable);
}
auto members_of(capture& x) {
    return std::tie(x.kind, x.name, x.slots, x.parameter, x.element_bytes, x.fields, x.rank, x.is_record, x.known_bytes,
                    x.is_in_closure, x.is_fixed, x.is_member);
}
auto members_of(lifted_program& x) {
    return std::tie(x.rank, x.gang_rank, x.is_scan, x.is_vectorised, x.index_types, x.slot_count, x.captures,
                    x.host_reads, x.result_fields, x.formats, x.sites, x.body, x.combine);
}

/// Calls exchange(word) for each number in the value. It may read the word, or set it.
template <class T, class Exchange>
void for_each_word(T& value, const Exchange& exchange) {
    if constexpr (number<T>) {
        auto word = static_cast<std::int64_t>(value); // NOLINT(bugprone-signed-char-misuse)
        exchange(word);
        value = static_cast<T>(word);
    } else if constexpr (std::ranges::range<T>) {
        if constexpr (std::size_t size = value.size(); requires { value.resize(size); }) {
            for_each_word(size, exchange);
            value.resize(size);
        }
        for (auto& each : value) for_each_word(each, exchange);
    } else {
        std::apply([&](auto&... each) { (for_each_word(each, exchange), ...); }, members_of(value));
    }
}

} // namespace

std::vector<std::int64_t> encode(lifted_program program) {
    std::vector<std::int64_t> words{lifted_version};
    for_each_word(program, [&](std::int64_t word) { words.push_back(word); });
    return words;
}

lifted_program decode_program(const std::int64_t* words) {
    if (*words++ != lifted_version)
        throw kernel_error("a file of ordinary kernels was built with another version of Orime; build it again");
    lifted_program program;
    for_each_word(program, [&](std::int64_t& word) { word = *words++; });
    return program;
}

} // namespace orime::detail

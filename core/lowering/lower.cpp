#include "core/lowering/lower.hpp"

#include "core/lowering/writer.hpp"

#include <orime/math.hpp>
#include <orime/range.hpp>

#include <fmt/format.h>

#include <filesystem>

namespace orime::detail {
namespace {

using phase = kernel_key::phase;

/// A label is the user's text, so only its ASCII letters and digits reach the source.
std::string kernel_name(std::string_view label) {
    constexpr std::size_t longest = 48; // PoCL uses the name as a file name.
    std::string name = "orime_";
    for (const char c : label.substr(0, longest))
        name += (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ? c : '_';
    return name;
}

std::string loop_name(std::string_view label, source_line source) {
    if (!label.empty() || source.file == nullptr) return kernel_name(label.empty() ? "loop" : label);
    return kernel_name(fmt::format("{}_{}", std::filesystem::path(source.file).stem().string(), source.line));
}

std::string_view suffix_of(phase what) {
    switch (what) {
    case phase::fold: return "_fold";
    case phase::scan_clear: return "_clear";
    case phase::scan_sums: return "_sums";
    case phase::scan_offsets: return "_offsets";
    default: return "";
    }
}

/// The loop's extents are constants, and its lanes can be counted in 32 bits.
void run_aligned(kernel_writer& writer, const kernel_key& key, const index_value& thread,
                 const std::vector<int>& arguments) {
    const int last = key.main().rank() - 1;
    const auto known = [&](int field) { return from_bits<std::int64_t>(key.constants.at(field)); };
    const auto count = static_cast<std::uint32_t>(known(header::count(last)));
    const auto length = static_cast<std::uint32_t>(aligned_row_length(known(header::first(last)), count));
    const auto row = cast<std::uint32_t>(thread) / length;
    const auto column =
        cast<std::uint32_t>(thread) % length - static_cast<std::uint32_t>(known(header::first(last))) % row_alignment;
    when((column < count) & (row < known(header::items) / count),
         [&] { writer.run_item(row * count + column, arguments); });
}

void write_loop(kernel_writer& writer, const kernel_key& key) {
    const std::vector<int> arguments = writer.loop_arguments();
    const index_value items = key.count ? writer.count(*key.count) : writer.header_field(header::items);
    const bool gangs = key.main().code().gang_rank > 0;
    const index_value group = builtin(opcode::group);
    const index_value first = gangs ? group : group * key.lanes + builtin(opcode::lane);
    writer.guarded([&] {
        if (key.what == phase::strided_loop) {
            for (const auto position : range(first, items, builtin(opcode::group_count) * (gangs ? 1 : key.lanes))) {
                writer.run_item(position, arguments);
                if (gangs) synchronise(opcode::barrier); // The next gang reuses the shared memory.
            }
        } else if (key.what == phase::aligned_loop) {
            run_aligned(writer, key, first, arguments);
        } else if (gangs) {
            writer.run_item(first, arguments);
        } else {
            when(first < items, [&] { writer.run_item(first, arguments); });
        }
    });
}

} // namespace

ir::kernel lower(const kernel_key& key, std::string_view label, source_line source) {
    kernel_writer writer(key);
    if (key.what == phase::scalars) {
        writer.guarded([&] { writer.finish_scalars({}); });
        return {kernel_name("scalars"), 1, writer.finish()};
    }
    if (key.what == phase::conversion) {
        write_conversion(writer, key);
        return {kernel_name("convert"), group_lanes, writer.finish()};
    }
    if (key.what == phase::persistent) {
        write_persistent(writer, key);
        return {loop_name(label, source) += "_resident", group_lanes, writer.finish(), key.resident_groups};
    }
    if (key.loads_items && key.what == phase::leaves) {
        write_reduction(writer, key);
        // The loop's name is left out, so that all reductions of one kind share an entry of the cache.
        return {kernel_name("leaves"), key.lanes, writer.finish()};
    }
    if (key.main().is_reduction())
        write_reduction(writer, key);
    else if (key.main().is_scan())
        write_scan(writer, key);
    else
        write_loop(writer, key);
    return {loop_name(label, source) += suffix_of(key.what), key.lanes, writer.finish(), key.resident_groups};
}

} // namespace orime::detail

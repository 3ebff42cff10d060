#include "core/runtime/resolve/global_writes.hpp"

#include "core/ir/purity.hpp"
#include "core/support/host_memory.hpp"
#include "core/support/loaded_modules.hpp"

#include <cmath>

namespace orime::detail {
namespace {

using snapshot = std::vector<std::byte>;

/// Returns the writable segment of the module that holds this code.
std::span<const std::byte> variables_beside(std::uintptr_t code) {
    std::span<const std::byte> variables;
    for_each_module([&](const loaded_module& module) {
        if (!module.holds(code)) return;
        for (const elf_segment& segment : module.segments)
            if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
                variables = {reinterpret_cast<const std::byte*>(module.start_of(segment) / 8 * 8), segment.p_memsz};
    });
    return variables;
}

/// A program's variables may include huge static arrays. So only their start is watched whole, and of the rest only the
/// places that the kernel's machine code names.
std::vector<std::span<const std::byte>> choose_watched(std::span<const std::byte> variables, const void* kernel) {
    constexpr std::size_t whole_bytes = std::size_t{1} << 20;
    constexpr std::size_t window_bytes = 16;
    constexpr std::size_t most_windows = 256;
    std::vector watched{variables.first(std::min(variables.size(), whole_bytes))};
    if (variables.size() <= whole_bytes) return watched;
    std::size_t end = whole_bytes;
    for (const std::uintptr_t place : ir::variables_named_by(kernel)) {
        const std::size_t offset = (place - reinterpret_cast<std::uintptr_t>(variables.data())) / 8 * 8;
        if (offset >= variables.size() || offset + window_bytes <= end || watched.size() > most_windows) continue;
        const std::size_t first = std::max(offset, end);
        end = std::min(offset + window_bytes, variables.size());
        watched.push_back(variables.subspan(first, end - first));
    }
    return watched;
}

template <number T>
double number_at(const snapshot& bytes, std::size_t offset) {
    T value{};
    if (offset % sizeof value == 0 && offset + sizeof value <= bytes.size())
        std::memcpy(&value, &bytes[offset], sizeof value);
    return static_cast<double>(value);
}

} // namespace

void refuse_global_writes(const traced_kernel& kernel) {
    const std::span variables = variables_beside(reinterpret_cast<std::uintptr_t>(kernel.code().trace));
    const std::vector watched = choose_watched(variables, kernel.recorded_body().machine_code);
    const auto after_tracing = [&](int times) {
        for (int k = 0; k < times; ++k) static_cast<void>(kernel.is_current());
        snapshot bytes;
        for (const std::span<const std::byte> part : watched) {
            bytes.resize(bytes.size() + part.size());
            const std::span copy = std::span(bytes).last(part.size());
            if (peek(part.data(), copy) != peek_result::copied) std::ranges::fill(copy, std::byte{});
        }
        return bytes;
    };
    const snapshot start = after_tracing(0);
    snapshot latest = after_tracing(1);
    if (latest == start) return;

    std::vector<std::size_t> changed;
    for (std::size_t offset = 0; offset + 4 <= start.size(); offset += 4)
        if (std::memcmp(&start[offset], &latest[offset], 4) != 0) changed.push_back(offset);
    // A build that measures coverage counts every branch that the trace takes.
    constexpr std::size_t most_counters = 6;
    if (changed.size() > most_counters) return;

    // Other threads change variables too, but not in proportion to an irregular number of traces.
    using reader = double (*)(const snapshot&, std::size_t);
    struct suspect {
        reader read;
        std::size_t offset;
        double growth;
    };
    std::vector<suspect> suspects;
    for (const std::size_t word : changed) {
        for (const auto& [read, offset] : {std::pair<reader, std::size_t>(number_at<std::int32_t>, word),
                                           std::pair<reader, std::size_t>(number_at<float>, word),
                                           std::pair<reader, std::size_t>(number_at<double>, word / 8 * 8)})
            if (const double growth = read(latest, offset) - read(start, offset); growth != 0)
                suspects.push_back({read, offset, growth});
    }
    for (const int times : {3, 0, 7, 1, 0, 4, 2, 0, 5}) {
        const snapshot before = std::exchange(latest, after_tracing(times));
        std::erase_if(suspects, [&](const suspect& each) {
            const double growth = each.read(latest, each.offset) - each.read(before, each.offset);
            return !(std::abs(growth - times * each.growth) <= 1e-3 * std::abs(each.growth));
        });
        if (suspects.empty()) return;
    }
    throw kernel_error("it changes a global or static variable, which a device cannot; count with .sum(...), or with "
                       "an atomic on an array");
}

} // namespace orime::detail

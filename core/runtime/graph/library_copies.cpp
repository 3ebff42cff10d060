#include "core/runtime/graph/library_copies.hpp"

#include "core/runtime/graph/recording.hpp"
#include "core/runtime/regions/coherence.hpp"
#include "core/runtime/resolve/resolve.hpp"
#include "core/support/loaded_modules.hpp"

#include <atomic>

namespace orime::detail {

/// Copies of different releases may meet, so members are only ever added, and at the end.
struct library_copy {
    std::atomic<int> is_in_use;
    std::atomic<int> others; ///< It counts the other copies that this one has met.
    void (*claim)(void* memory, std::size_t bytes, bool will_write);
    bool (*is_recording)();
};

namespace {

void claim_for_other_copy(void* memory, std::size_t bytes, bool will_write) {
    const runtime_lock lock;
    const host_bytes used{static_cast<std::byte*>(memory), bytes, false};
    const reservation own(
        [&](reservation& list) { reserve_memory(list, used, will_write ? data_use::write : data_use::read); });
    claim_memory(used, nullptr, will_write);
}

} // namespace

extern "C" {
[[gnu::visibility("hidden"), gnu::used]] constinit library_copy orime_this_copy{
    0, 0, claim_for_other_copy, [] { return recording::current() != nullptr; }};
}

// A program exports no symbols unless it is linked to, but its ELF notes can always be found. This one holds the
// distance to the object above.
asm(".pushsection .note.orime, \"a\", %note\n"
    ".balign 4\n"
    ".long 6, 4, 1\n"
    ".asciz \"Orime\"\n"
    ".balign 4\n"
    ".long orime_this_copy - .\n"
    ".popsection");

namespace {

void add_copies_in(const loaded_module& module, std::vector<library_copy*>& found) {
    constexpr std::string_view start("\6\0\0\0\4\0\0\0\1\0\0\0Orime\0\0\0", 20);
    for (const elf_segment& segment : module.segments) {
        if (segment.p_type != PT_NOTE) continue;
        const std::string_view notes(reinterpret_cast<const char*>(module.start_of(segment)), segment.p_memsz);
        const std::size_t position = notes.find(start);
        if (position == std::string_view::npos) continue;
        const char* field = notes.data() + position + start.size();
        std::int32_t distance = 0;
        std::memcpy(&distance, field, sizeof distance);
        auto* copy = reinterpret_cast<library_copy*>(reinterpret_cast<std::intptr_t>(field) + distance);
        if (copy != &orime_this_copy && copy->is_in_use != 0) found.push_back(copy);
    }
}

std::vector<library_copy*> find_other_copies() {
    std::vector<library_copy*> found;
    for_each_module([&](const loaded_module& each) { add_copies_in(each, found); });
    return found;
}

/// A copy that has been used stays in memory: see the linker's flag in CMakeLists.txt.
std::vector<library_copy*> other_copies() {
    static auto& known = *new std::vector<library_copy*>;
    static constinit int known_at = 0;
    const int meetings = orime_this_copy.others;
    if (const runtime_lock lock; known_at == meetings) return known;
    std::vector<library_copy*> found = find_other_copies();
    const runtime_lock lock;
    known_at = meetings;
    return known = std::move(found);
}

} // namespace

bool has_other_copies() {
    [[maybe_unused]] static const bool has_joined = [] {
        orime_this_copy.is_in_use = 1;
        for (library_copy* other : find_other_copies()) {
            ++other->others;
            ++orime_this_copy.others;
        }
        return true;
    }();
    return orime_this_copy.others > 0;
}

void claim_from_other_copies(const host_bytes& memory, bool will_write) {
    if (!has_other_copies()) return;
    for (const library_copy* other : other_copies()) other->claim(memory.data, memory.size, will_write);
}

void claim_from_other_copies(const loop_request& work) {
    if (!has_other_copies()) return;
    if (std::ranges::any_of(other_copies(), [](const library_copy* other) { return other->is_recording(); }))
        throw input_error(describe(work) + " cannot be recorded, because orime::record was called through another copy "
                                           "of the library; link both to one shared Orime, or use an orime::host_step");
    const resolved_loop loop = [&] {
        const runtime_lock lock;
        return resolve(loop_request(work));
    }();
    for (const std::size_t k : loop.kernel->used_arrays())
        claim_from_other_copies(memory_of(loop.operands[k]), parameter_of(loop, k).written);
}

} // namespace orime::detail

// Records which of the user's memory has a copy on one device, and which regions and calls of enter_data hold it there.
#pragma once

#include "core/runtime/memory/mirror.hpp"
#include "core/runtime/watch/describe.hpp"

#include <boost/range/iterator_range_core.hpp>

#include <map>

namespace orime::detail {

class present_range;

/// Describes a container that a clause has named.
struct named_container {
    container_ref container;
    allocation held;    ///< The container held this memory when the clause named it.
    const void* region; ///< It is null for enter_data, whose container may be gone and must not be touched.
    bool is_copied_out_whole;
    std::thread::id thread = std::this_thread::get_id(); ///< Only this thread can examine the container safely.
};

/// Throws input_error for results whose container has given up its memory.
[[noreturn]] void refuse_homeless(const mirror& data);

class present_table {
public:
    struct entry {
        std::shared_ptr<present_range> range;
        std::vector<const void*> regions = {}; ///< A region is listed once for each of its clauses.
        int entered = 0;                       ///< This many clauses of enter_data hold the range.
        std::vector<named_container> containers = {};

        [[nodiscard]] std::size_t references() const { return regions.size() + to_bits(entered); }
    };
    using entry_map = std::map<std::uintptr_t, entry>;

    explicit present_table(device_state& device) : device_(device) {}

    static present_table& of(device_state& device);
    /// Returns the tables of all devices that hold any range.
    static const std::vector<present_table*>& all_in_use();

    [[nodiscard]] static mirror& mirror_of(const entry& held);

    [[nodiscard]] device_state& device() const { return device_; }
    [[nodiscard]] entry_map& entries() { return entries_; }
    /// Returns the entries that overlap `memory`.
    [[nodiscard]] boost::iterator_range<entry_map::iterator> overlapping(const host_bytes& memory);
    /// Returns one entry that overlaps `memory`, or null.
    [[nodiscard]] entry* any_overlapping(const host_bytes& memory);

    /// Returns null if none of `memory` is present. Throws input_error, which starts with who(), if only a part is.
    template <std::invocable Who>
    [[nodiscard]] entry* find_entry(const host_bytes& memory, const Who& who) {
        entry* found = any_overlapping(memory);
        if (found != nullptr && !holds_all(*found, memory)) refuse_partial(memory, mirror_of(*found), who());
        return found;
    }
    template <std::invocable Who>
    [[nodiscard]] mirror* find(const host_bytes& memory, const Who& who) {
        const entry* found = find_entry(memory, who);
        return found == nullptr ? nullptr : &mirror_of(*found);
    }
    [[nodiscard]] mirror* find(const host_bytes& memory, const data_label& asker) {
        return find(memory, [&] { return describe(asker); });
    }
    /// These two throw input_error unless all of `memory` is present.
    entry& require_entry(const host_bytes& memory, const data_label& asker);
    mirror& require(const host_bytes& memory, const data_label& asker) {
        return mirror_of(require_entry(memory, asker));
    }
    /// Explains, for an error message, that `memory` is absent, and lists what is present.
    [[nodiscard]] std::string describe_absent(const host_bytes& memory) const;

    /// Takes one reference for each clause, for `region` or, if that is null, for enter_data. If it throws, it has
    /// taken none.
    void enter(std::vector<data_item> clauses, const void* region);
    /// Copies out the ranges that only this region holds. If one fails, the others are still copied, and all stay
    /// present. It throws input_error for a `homeless` range, whose container has given up the memory.
    void copy_out(const void* region, std::span<const present_range* const> homeless);
    /// Drops the region's references without copying. Returns the check device's message about a lost result, if any.
    std::string leave(const void* region);
    /// Drops a reference that enter_data took for each clause. If it throws input_error, it has dropped none.
    void exit(const std::vector<data_item>& clauses);
    /// Removes an entry whose container has given up the memory. Its regions then end without it.
    void forget(const entry& held);

private:
    [[nodiscard]] static bool holds_all(const entry& held, const host_bytes& memory);
    [[noreturn]] void refuse_partial(const host_bytes& memory, const mirror& held, const std::string& who) const;
    /// Removes the candidates that have lost their last reference. Returns the same message as leave().
    std::string remove_unreferenced(std::span<entry* const> candidates);
    void note_use();

    device_state& device_;
    entry_map entries_;
};

} // namespace orime::detail

// Which of the user's memory has a copy on one device, and which regions and calls of enter_data hold it there.
// Callers hold the runtime's lock.
#pragma once

#include "core/runtime/mirror.hpp"

#include <map>

namespace orime::detail {

class present_range;

/// Such as: copyin "pressure" at main.cpp:12.
std::string describe(const data_label& label);

/// A container that a clause has named.
struct named_container {
    container_ref container;
    allocation held;    ///< At that time.
    const void* region; ///< Null for enter_data, whose container may be gone and must not be touched.
    bool is_copied_out_whole;
};

/// For results whose container has given up its memory.
[[noreturn]] void refuse_homeless(const mirror& data);

class present_table {
public:
    struct entry {
        std::shared_ptr<present_range> range;
        std::vector<const void*> regions = {}; ///< One for each of their clauses.
        int entered = 0;                       ///< The clauses of enter_data.
        std::vector<named_container> containers = {};

        [[nodiscard]] std::size_t references() const { return regions.size() + to_bits(entered); }
    };
    using entry_map = std::map<std::uintptr_t, entry>;

    explicit present_table(device_state& device) : device_(device) {}

    /// The tables that hold anything, of all devices.
    static const std::vector<present_table*>& all_in_use();

    [[nodiscard]] device_state& device() const { return device_; }
    [[nodiscard]] entry_map& entries() { return entries_; }
    /// The entries that share a byte with `memory`.
    [[nodiscard]] std::ranges::subrange<entry_map::iterator> overlapping(const host_bytes& memory);
    /// One of those, or null.
    [[nodiscard]] entry* any_overlapping(const host_bytes& memory);

    /// Null if none of `memory` is present. Throws input_error, which starts with who(), if only part is.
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
    /// For a message about memory that is absent.
    [[nodiscard]] std::string describe_absent(const host_bytes& memory) const;

    /// Takes one reference for each clause, for `region` or, if that is null, for enter_data. If it throws, it has
    /// taken none.
    void enter(std::vector<data_item> clauses, const void* region);
    /// Copies out what only this region holds. If it throws, the rest has been copied, and all is still present.
    /// It throws input_error for a range that is `homeless`: its container has given up the memory.
    void copy_out(const void* region, std::span<const present_range* const> homeless);
    /// Drops the region's references, and copies nothing. Gives a check device's finding of a lost result, or nothing.
    std::string leave(const void* region);
    /// Drops a reference that enter_data took for each clause. If it throws input_error, it has dropped none.
    void exit(const std::vector<data_item>& clauses);
    /// For memory that its container has given up. Its regions then end without it.
    void forget(const entry& held);

private:
    [[nodiscard]] static mirror& mirror_of(const entry& held);
    [[nodiscard]] static bool holds_all(const entry& held, const host_bytes& memory);
    [[noreturn]] void refuse_partial(const host_bytes& memory, const mirror& held, const std::string& who) const;
    /// Gives the finding, as leave() does.
    std::string remove_unreferenced();
    void note_use();

    device_state& device_;
    entry_map entries_;
};

} // namespace orime::detail
